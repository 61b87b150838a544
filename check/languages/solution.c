#include "check/languages/solution.h"

#include "base/files.h"
#include "base/spawn.h"
#include "plugin/cache.h"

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

static void confine_tool(const void *folder) {
    enum { MOST_CPU_SECONDS = 45, MOST_SECONDS = 180 }; // the second allows for a busy machine
    if (kf_interrupted()) {
        _exit(KF_EXIT_INTERRUPTED);
    }
    setenv("TMPDIR", folder, 1);
    setenv("LC_ALL", "C.UTF-8", 1); // its messages are read by us too
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
    alarm(MOST_SECONDS);
}

bool kf_solution_tool(kf_solution *solution, kf_argv *argv, char **output) {
    double start = kf_now();
    int file = kf_memory_file();
    const char *folder = solution->folder.text;
    kf_launch launch = {argv->words, .output = file, .folder = folder, .prepare = confine_tool,
                        .context = folder};
    int status = kf_run(&launch);
    solution->build_seconds += kf_now() - start;
    if (status == 128 + SIGKILL || status == 128 + SIGALRM) {
        dprintf(file, "error: the compiler was stopped after %.0f s\n", kf_now() - start);
    }
    if (status != 0) {
        kf_die_if_cache_is_full();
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

kf_text kf_solution_label(const kf_solution *solution) {
    kf_text label = {0};
    kf_append(&label, "%.1000s", solution->name);
    if (solution->part && solution->start.cell) {
        kf_append(&label, ", part %d (cell %d)", solution->part, solution->start.cell);
    } else if (solution->part) {
        kf_append(&label, ", part %d (line %d)", solution->part, solution->start.line);
    }
    return label;
}
