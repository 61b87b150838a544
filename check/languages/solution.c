#include "solution.h"

#include "files.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

void kf_solution_free(kf_solution *solution) {
    kf_argv_free(&solution->program);
    kf_argv_free(&solution->optimised);
    free(solution->source);
    solution->source = NULL;
}
