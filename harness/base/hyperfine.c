#include "base/hyperfine.h"

#include "base/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FEWEST_RUNS = 3, MOST_RUNS = 2000 };

// hyperfine splits its command as a shell would, and runs the words without one.
static kf_text command_line(const kf_argv *command) {
    kf_text line = {0};
    for (int i = 0; i < command->count; i++) {
        line = kf_format("%s%s%s", line.text, i ? " " : "", kf_shell_word(command->words[i]).text);
    }
    return line;
}

static bool read_report(const char *path, kf_wall_time *time) {
    json_t *report = json_load_file(path, 0, NULL);
    const json_t *result = json_array_get(json_object_get(report, "results"), 0);
    bool complete = json_is_number(json_object_get(result, "mean"));
    *time = (kf_wall_time){.mean = kf_number_at(result, "mean"),
                           .deviation = kf_number_at(result, "stddev"),
                           .fastest = kf_number_at(result, "min")};
    json_decref(report);
    return complete;
}

static bool time_runs(const char *hyperfine, const char *line, int runs, kf_wall_time *time) {
    int file = kf_memory_file();
    kf_text report = kf_memory_file_path(file);
    kf_argv argv = {0};
    kf_argv_add(&argv, hyperfine);
    kf_argv_split(&argv, kf_format("-N --style none --runs %d --export-json", runs).text);
    kf_argv_add(&argv, report.text);
    kf_argv_add(&argv, "--");
    kf_argv_add(&argv, line);
    int output = kf_memory_file();
    bool timed = kf_run(&argv, output) == 0 && read_report(report.text, time);
    if (!timed && !kf_interrupted()) {
        char *said = kf_memory_file_text(output);
        kf_note_undone("hyperfine could not time %s\n%s", line, said);
        free(said);
    }
    close(output);
    close(file);
    kf_argv_free(&argv);
    return timed;
}

bool kf_hyperfine(const kf_argv *command, double seconds, kf_wall_time *time) {
    kf_text hyperfine;
    if (!kf_find_program("hyperfine", &hyperfine)) {
        kf_note("hyperfine is not on PATH. Install it, or use ./run in a checkout: it fetches it.");
        return false;
    }
    // hyperfine takes a number of runs, not a time. One run gives that number, and warms the
    // caches.
    kf_text line = command_line(command);
    if (!time_runs(hyperfine.text, line.text, 1, time)) {
        return false;
    }
    double runs = fmin(fmax(seconds / fmax(time->mean, 1e-6), FEWEST_RUNS), MOST_RUNS);
    return time_runs(hyperfine.text, line.text, (int)runs, time);
}
