#include "solution.h"

#include "files.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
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

bool kf_solution_tool(kf_solution *solution, kf_argv *argv, char **output) {
    enum { MOST_CPU_SECONDS = 45, MOST_SECONDS = 180 }; // the second allows for a busy machine
    double start = kf_now();
    int file = kf_memory_file();
    pid_t child = kf_fork(file);
    if (child == 0) {
        setenv("TMPDIR", solution->folder.text, 1);
        setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
        alarm(MOST_SECONDS);
        setenv("LC_ALL", "C.UTF-8", 1); // its messages are read by us too
        if (!kf_interrupted() && chdir(solution->folder.text) == 0) {
            execv(argv->words[0], argv->words);
        }
        dprintf(STDERR_FILENO, "cannot run %s: %s\n", argv->words[0], strerror(errno));
        _exit(127);
    }
    int status = kf_wait(child);
    solution->build_seconds += kf_now() - start;
    if (status == 128 + SIGKILL || status == 128 + SIGALRM) {
        dprintf(file, "error: the compiler was stopped after %.0f s\n", kf_now() - start);
    }
    *output = kf_memory_file_text(file);
    close(file);
    kf_argv_free(argv);
    return status == 0;
}

void kf_solution_free(kf_solution *solution) {
    kf_argv_free(&solution->program);
    kf_argv_free(&solution->optimised);
    free(solution->source);
    free(solution->origins);
    solution->source = NULL;
    solution->origins = NULL;
}

kf_origin kf_origin_of(const kf_solution *solution, int line) {
    if (line < 1 || line > solution->line_count) {
        return (kf_origin){0};
    }
    return solution->origins ? solution->origins[line - 1] : (kf_origin){.line = line};
}
