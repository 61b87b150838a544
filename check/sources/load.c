#include "check/sources/load.h"

#include "base/array.h"
#include "base/encoding.h"
#include "base/files.h"
#include "check/languages/languages.h"
#include "check/languages/python.h"
#include "check/languages/scan.h"
#include "check/sources/ipython.h"
#include "check/sources/legacy.h"
#include "check/sources/markdown.h"
#include "check/sources/notebook.h"
#include "check/sources/parts.h"
#include "plugin/places.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    bool starts_with_nul = bytes[0] == '\0';
    free(bytes);
    if (!solution->source) {
        return kf_solution_fails(solution, "it is not text: it holds NUL bytes. %s",
                                 kf_how_to_mend_utf16(path, starts_with_nul));
    }
    kf_tidy(solution->source);
    kf_spell_out_bytes(solution);
    if (!solution->source[strspn(solution->source, " \t\n")]) {
        return kf_solution_fails(solution, "no entry point: the file is empty");
    }
    return true;
}

static void look_for_code(kf_solution *solution) {
    char *code = kf_bare_code(solution->language, solution->source);
    if (!code[strspn(code, " \t\n")]) {
        kf_solution_fails(solution, "no entry point: the whole file is commented out");
    }
    free(code);
    solution->line_count = 1;
    for (const char *at = solution->source; *at; at++) {
        if (*at == '\n') {
            solution->line_count++;
        }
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
    for (int i = 0; parts && !is_post && i < *count; i++) {
        if (parts[i].language == &kf_python) {
            char *python = kf_without_escapes(parts[i].source);
            free(parts[i].source);
            parts[i].source = python;
        }
    }
    kf_free_blocks(&blocks);
    return parts;
}

kf_solution *kf_read_solutions(const char *path, const char *entry, int *count) {
    kf_solution file = {.name = path, .language = language_of(path), .entry = entry};
    if (read_source(&file)) {
        file.home = kf_absolute_path(kf_folder_of(path).text);
        if (file.language) {
            look_for_code(&file);
        } else {
            kf_solution *parts = read_parts(&file, count);
            if (parts) {
                return parts;
            }
        }
    }
    *count = 1;
    return memcpy(kf_allocate(1, sizeof file), &file, sizeof file);
}

// Those that say where libraries are do not count, since the solution may need one.
static bool tunes_a_runtime(const char *name) {
    static const char *const starts[] = {"PYTHON", "NODE_", "JAVA_TOOL_", "_JAVA_", "JDK_JAVA"};
    bool tunes = kf_ends_with(name, "SAN_OPTIONS");
    for (int i = 0; i < KF_COUNT(starts); i++) {
        tunes |= kf_starts_with(name, starts[i]);
    }
    return tunes &&
           !strstr(" PYTHONPATH PYTHONUSERBASE NODE_PATH ", kf_format(" %.99s ", name).text);
}

// A verdict must not depend on how the user has tuned a runtime or a sanitizer.
static void set_environment(void) {
    for (int i = 0; environ[i];) {
        kf_text name = {0};
        kf_append(&name, "%.*s", (int)strcspn(environ[i], "="), environ[i]);
        if (tunes_a_runtime(name.text) && getenv(name.text)) {
            unsetenv(name.text); // the next one takes its place
        } else {
            i++;
        }
    }
    setenv("PYTHONHASHSEED", "0", 1); // a set's order must be the same in a fresh process
    setenv("PYTHONIOENCODING", "utf-8:replace", 1);
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
}

void kf_build_solution(kf_solution *solution) {
    if (!solution->error.text[0] && !solution->is_command) {
        set_environment();
        solution->folder = kf_format("%s", kf_scratch_folder());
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
