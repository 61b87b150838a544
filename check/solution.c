#include "solution.h"

#include "files.h"
#include "languages.h"
#include "places.h"
#include "source_text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 4 << 20 };

static const kf_language languages[] = {
    {"C", " .c ", "./solution.c", "{}", true, kf_build_c},
    {"C++", " .cpp .cc .cxx .c++ ", "./solution.cpp", "{}", true, kf_build_cpp},
    {"Java", " .java ", "./solution.java", "{}", false, kf_build_java},
    {"Python", " .py .py3 ", "./solution.py", "[]", false, kf_build_python},
    {"JavaScript", " .js .mjs .cjs ", "./solution.js", "[]", false, kf_build_javascript},
};

static const kf_language *language_of(const char *path) {
    const char *ending = strrchr(kf_base_name(path), '.');
    for (size_t i = 0; ending && i < sizeof languages / sizeof languages[0]; i++) {
        if (strcasestr(languages[i].endings, kf_format(" %.20s ", ending).text)) {
            return &languages[i];
        }
    }
    return NULL;
}

bool kf_solution_fails(kf_solution *solution, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(solution->error.text, sizeof solution->error.text, format, arguments);
    va_end(arguments);
    return false;
}

void kf_solution_write(const kf_solution *solution, const char *name, const char *text) {
    kf_draft draft = kf_draft_open(kf_format("%s/%s", solution->folder.text, name).text);
    fputs(text, draft.stream);
    kf_draft_commit(&draft);
}

bool kf_solution_tool(const kf_solution *solution, kf_argv *argv, char **output) {
    int file = kf_memory_file();
    pid_t child = kf_fork(file);
    if (child == 0) {
        setenv("TMPDIR", solution->folder.text, 1);
        unsetenv("ASAN_OPTIONS");
        unsetenv("UBSAN_OPTIONS");
        setenv("LC_ALL", "C.UTF-8", 1); // its messages are read by us too
        if (!kf_interrupted() && chdir(solution->folder.text) == 0) {
            execv(argv->words[0], argv->words);
        }
        dprintf(STDERR_FILENO, "cannot run %s: %s\n", argv->words[0], strerror(errno));
        _exit(127);
    }
    bool succeeded = kf_wait(child) == 0;
    *output = kf_memory_file_text(file);
    close(file);
    kf_argv_free(argv);
    return succeeded;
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
    solution->source = kf_decode_source(bytes, length);
    free(bytes);
    return solution->source || kf_solution_fails(solution, "it is not text: it holds NUL bytes");
}

kf_solution kf_solution_from_file(const char *path, bool timed) {
    kf_solution solution = {.name = path};
    if (read_source(&solution)) {
        solution.home = kf_absolute_path(kf_folder_of(path).text);
        solution.folder = kf_scratch_folder();
        kf_solution_write(&solution, solution.language->copy, solution.source);
        solution.language->build(&solution, timed);
    }
    return solution;
}

kf_solution kf_solution_from_command(const char *command) {
    kf_solution solution = {.name = command, .is_command = true, .folder = {"."}};
    kf_argv_split(&solution.program, "/bin/sh -c");
    kf_argv_add(&solution.program, command);
    return solution;
}

void kf_solution_free(kf_solution *solution) {
    kf_argv_free(&solution->program);
    free(solution->source);
    solution->source = NULL;
}
