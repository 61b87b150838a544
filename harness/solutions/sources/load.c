#include "load.h"

#include "blocks.h"
#include "encoding.h"
#include "files.h"
#include "languages/languages.h"
#include "languages/scan.h"
#include "places.h"
#include "random.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define POST_ENDINGS " .md .markdown .mdx "
#define NOTEBOOK_ENDINGS " .ipynb "

void kf_vet_entry(const char *entry) {
    if (entry && !kf_is_entry_name(entry)) {
        kf_die("--entry expects the name of a function, or CLASS.METHOD; got \"%.200s\"", entry);
    }
}

static bool has_ending(const char *path, const char *endings) {
    const char *ending = strrchr(kf_base_name(path), '.');
    return ending && strcasestr(endings, kf_format(" %.20s ", ending).text);
}

static const kf_language *language_of(const char *path) {
    const kf_language *const *language = kf_languages;
    while (*language && !has_ending(path, (*language)->endings)) {
        language++;
    }
    return *language;
}

static bool is_odd_space(unsigned code) {
    return code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x3000;
}

// Leaves LF line ends, plain spaces and no byte-order mark. Lines keep their numbers.
static void tidy(char *text) {
    char *to = text;
    for (const char *from = text; *from;) {
        uint32_t code = 0;
        int size = kf_utf8_character(from, SIZE_MAX, &code);
        bool is_invisible = code == 0xfeff || code == 0x200b || code == 0x1a;
        if (is_odd_space(code)) {
            *to++ = ' ';
        } else if (code == '\r' && from[1] != '\n') {
            *to++ = '\n';
        } else if (code != '\r' && !is_invisible) {
            to = (char *)memmove(to, from, (size_t)size) + size;
        }
        from += size;
    }
    *to = '\0';
}

static bool read_source(kf_solution *solution) {
    const char *path = solution->name;
    struct stat status;
    if (stat(path, &status) != 0) {
        return kf_solution_fails(solution, "cannot read it: %s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return kf_solution_fails(solution, "it is %s; expected a source file",
                                 S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    }
    if (!solution->language && !has_ending(path, POST_ENDINGS NOTEBOOK_ENDINGS)) {
        return kf_solution_fails(
            solution, "unknown language: expected a name that ends in .py, .java, .cpp, .js, "
                      ".kt, .c, .md or .ipynb. For others, use --command");
    }
    int most_megabytes = has_ending(path, NOTEBOOK_ENDINGS) ? 64 : 4; // a notebook holds its output
    if (status.st_size > most_megabytes << 20) {
        return kf_solution_fails(solution, "it is larger than %d MB", most_megabytes);
    }
    size_t length = 0;
    char *bytes = kf_read_file(path, &length);
    if (!bytes) {
        return kf_solution_fails(solution, "cannot read it: %s", strerror(errno));
    }
    solution->source = kf_decode_text(bytes, length);
    free(bytes);
    if (!solution->source) {
        return kf_solution_fails(solution, "it is not text: it holds NUL bytes");
    }
    tidy(solution->source);
    return solution->source[strspn(solution->source, " \t\n")] ||
           kf_solution_fails(solution, "no entry point: the file is empty");
}

static void look_for_code(kf_solution *solution) {
    char *code = kf_bare_code(solution->language, solution->source);
    if (!code[strspn(code, " \t\n")]) {
        kf_solution_fails(solution, "no entry point: the whole file is commented out");
    }
    free(code);
    solution->line_count = 1;
    for (const char *at = solution->source; *at; at++) {
        solution->line_count += *at == '\n';
    }
}

static kf_solution *read_parts(kf_solution *file, int *count) {
    bool is_post = has_ending(file->name, POST_ENDINGS);
    kf_blocks blocks =
        is_post ? kf_markdown_blocks(file->source) : kf_notebook_blocks(file->source, &file->error);
    kf_solution_free(file);
    kf_solution *parts = kf_solutions_in(&blocks, file, count);
    if (!parts && !file->error.text[0]) {
        kf_solution_fails(file,
                          "no entry point: it has %d code %s%s, and none defines %s(key, lock)",
                          blocks.count, is_post ? "block" : "cell", blocks.count == 1 ? "" : "s",
                          file->entry ? file->entry : "solution");
    }
    kf_free_blocks(&blocks);
    return parts;
}

kf_solution *kf_read_solutions(const char *path, const char *entry, int *count) {
    kf_solution file = {.name = path, .language = language_of(path), .entry = entry};
    if (read_source(&file)) {
        file.home = kf_absolute_path(kf_folder_of(path).text);
        kf_solution *parts = file.language ? NULL : read_parts(&file, count);
        if (parts) {
            return parts;
        }
        if (file.language) {
            look_for_code(&file);
        }
    }
    *count = 1;
    return memcpy(kf_allocate(1, sizeof file), &file, sizeof file);
}

// A verdict must not depend on how the user has tuned a runtime or a sanitizer.
static void clear_environment(void) {
    static const char *const names[] = {"ASAN_OPTIONS",      "LSAN_OPTIONS",    "UBSAN_OPTIONS",
                                        "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS",   "JDK_JAVA_OPTIONS",
                                        "JDK_JAVAC_OPTIONS", "NODE_OPTIONS",    "PYTHONOPTIMIZE",
                                        "PYTHONINSPECT",     "PYTHONWARNINGS",  "PYTHONDEVMODE",
                                        "PYTHONVERBOSE",     "PYTHONUNBUFFERED"};
    for (int i = 0; i < KF_COUNT(names); i++) {
        unsetenv(names[i]);
    }
}

void kf_build_solution(kf_solution *solution) {
    if (!solution->error.text[0] && !solution->is_command) {
        clear_environment();
        solution->folder = kf_scratch_folder();
        kf_solution_write(solution, solution->language->copy, solution->source);
        solution->language->build(solution);
    }
}

kf_solution kf_solution_from_command(const char *command) {
    kf_solution solution = {.name = command, .is_command = true, .folder = {"."}};
    kf_argv_split(&solution.program, "/bin/sh -c");
    kf_argv_add(&solution.program, command);
    return solution;
}
