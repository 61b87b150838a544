#include "check.h"

#include "encoding.h"
#include "files.h"
#include "languages/languages.h"
#include "places.h"
#include "random.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_SOURCE = 4 << 20 };

static const kf_language *const languages[] = {&kf_c, &kf_cpp, &kf_java, &kf_python,
                                               &kf_javascript};

static const kf_language *language_of(const char *path) {
    const char *ending = strrchr(kf_base_name(path), '.');
    for (size_t i = 0; ending && i < sizeof languages / sizeof languages[0]; i++) {
        if (strcasestr(languages[i]->endings, kf_format(" %.20s ", ending).text)) {
            return languages[i];
        }
    }
    return NULL;
}

static bool is_odd_space(unsigned code) {
    return code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x3000;
}

// As UTF-8 with LF line ends, plain spaces and no byte-order mark. Lines keep their numbers.
static char *decode_source(const char *bytes, size_t length) {
    char *text = kf_decode_text(bytes, length);
    if (!text) {
        return NULL;
    }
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
    return text;
}

static bool read_source(kf_solution *solution) {
    struct stat status;
    if (stat(solution->name, &status) != 0) {
        return kf_solution_fails(solution, "cannot read it: %s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return kf_solution_fails(solution, "it is %s; expected a source file",
                                 S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    }
    solution->language = language_of(solution->name);
    if (!solution->language) {
        return kf_solution_fails(solution, "unknown language: expected a name that ends in .c, "
                                           ".cpp, .java, .py or .js. For others, use --command");
    }
    if (status.st_size > LARGEST_SOURCE) {
        return kf_solution_fails(solution, "it is larger than %d MB", LARGEST_SOURCE >> 20);
    }
    size_t length = 0;
    char *bytes = kf_read_file(solution->name, &length);
    if (!bytes) {
        return kf_solution_fails(solution, "cannot read it: %s", strerror(errno));
    }
    solution->source = decode_source(bytes, length);
    free(bytes);
    return solution->source || kf_solution_fails(solution, "it is not text: it holds NUL bytes");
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

kf_solution kf_solution_from_file(const char *path) {
    clear_environment();
    kf_solution solution = {.name = path};
    if (read_source(&solution)) {
        solution.home = kf_absolute_path(kf_folder_of(path).text);
        solution.folder = kf_scratch_folder();
        kf_solution_write(&solution, solution.language->copy, solution.source);
        solution.language->build(&solution);
    }
    return solution;
}

kf_solution kf_solution_from_command(const char *command) {
    kf_solution solution = {.name = command, .is_command = true, .folder = {"."}};
    kf_argv_split(&solution.program, "/bin/sh -c");
    kf_argv_add(&solution.program, command);
    return solution;
}
