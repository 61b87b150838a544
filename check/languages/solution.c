#include "check/languages/solution.h"

#include "base/spawn.h"
#include "plugin/cache.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

kf_solution *kf_solution_new(const char *name, const char *entry) {
    kf_solution *solution = g_new(kf_solution, 1);
    *solution = (kf_solution){.name = name,
                              .entry = entry,
                              .locations = g_array_new(false, false, sizeof(kf_location)),
                              .texts = g_string_chunk_new(1024)};
    return solution;
}

void kf_solution_free(kf_solution *solution) {
    g_strfreev(solution->program);
    g_strfreev(solution->optimised);
    g_free(solution->source);
    g_array_unref(solution->locations);
    g_string_chunk_free(solution->texts);
    g_free(solution);
}

const char *kf_keep_message(const kf_solution *solution, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(solution->texts, text);
}

bool kf_solution_fails(kf_solution *solution, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *error = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    solution->error = kf_keep_message(solution, "%s", error);
    return false;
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

bool kf_solution_tool(kf_solution *solution, GStrvBuilder *command, char **output) {
    g_auto(GStrv) words = g_strv_builder_end(command);
    double start = kf_now();
    int file = kf_memory_file();
    int status = kf_run(&(kf_launch){.argv = words,
                                     .output = file,
                                     .folder = solution->folder,
                                     .prepare = confine_tool,
                                     .context = solution->folder});
    solution->build_seconds += kf_now() - start;
    if (status == 128 + SIGKILL || status == 128 + SIGALRM) {
        dprintf(file, "error: the compiler was stopped after %.0f s\n", kf_now() - start);
    }
    if (status != 0) {
        kf_die_if_cache_is_full();
    }
    *output = kf_memory_file_text(file);
    close(file);
    return status == 0;
}

const char *kf_solution_label(const kf_solution *solution) {
    kf_location start = solution->start;
    if (!solution->part) {
        return kf_keep_message(solution, "%.1000s", solution->name);
    }
    return kf_keep_message(solution, "%.1000s, part %d (%s %d)", solution->name, solution->part,
                           start.cell ? "cell" : "line", start.cell ? start.cell : start.line);
}

kf_location kf_locate(const kf_solution *solution, int line) {
    bool exists = line >= 1 && line <= (int)solution->locations->len;
    return exists ? g_array_index(solution->locations, kf_location, line - 1) : (kf_location){0};
}

int kf_line_named(const kf_solution *solution, const char *message) {
    if (!solution->language || !message) {
        return 0;
    }
    g_autofree char *place = g_strconcat(solution->language->copy, ":", NULL);
    // Kotlin numbers the lines of an inlined library function as if they followed the file's.
    for (const char *at = strstr(message, place); at; at = strstr(at + 1, place)) {
        int line = (int)strtol(at + strlen(place), NULL, 10);
        if (kf_locate(solution, line).line) {
            return line;
        }
    }
    return 0;
}
