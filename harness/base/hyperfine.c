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

// Runs each line that many times, one line after another. Returns the `results` of hyperfine's
// report, to be released; or NULL, after a note.
static json_t *results_of(const kf_argv *lines, int runs) {
    kf_text hyperfine;
    if (!kf_find_program("hyperfine", &hyperfine)) {
        kf_note("hyperfine is not on PATH. Install it, or use ./run in a checkout: it fetches it.");
        return NULL;
    }
    int file = kf_memory_file();
    kf_text path = kf_memory_file_path(file);
    kf_argv argv = {0};
    kf_argv_add(&argv, hyperfine.text);
    kf_argv_split(&argv, kf_format("-N --style none --runs %d --export-json", runs).text);
    kf_argv_add(&argv, path.text);
    kf_argv_add(&argv, "--");
    kf_argv_extend(&argv, lines);
    int output = kf_memory_file();
    json_t *report = kf_run(&argv, output) == 0 ? json_load_file(path.text, 0, NULL) : NULL;
    json_t *results = json_object_get(report, "results");
    results = json_array_size(results) == (size_t)lines->count ? json_incref(results) : NULL;
    if (!results && !kf_interrupted()) {
        char *said = kf_memory_file_text(output);
        kf_note_undone("hyperfine could not time %s\n%s",
                       lines->count == 1 ? *lines->words : "its commands", said);
        free(said);
    }
    json_decref(report);
    close(output);
    close(file);
    kf_argv_free(&argv);
    return results;
}

static bool time_runs(const kf_argv *command, int runs, kf_wall_time *time) {
    kf_argv lines = {0};
    kf_argv_add(&lines, command_line(command).text);
    json_t *results = results_of(&lines, runs);
    const json_t *result = json_array_get(results, 0);
    *time = (kf_wall_time){.mean = kf_number_at(result, "mean"),
                           .deviation = kf_number_at(result, "stddev"),
                           .fastest = kf_number_at(result, "min")};
    bool timed = results;
    json_decref(results);
    kf_argv_free(&lines);
    return timed;
}

// hyperfine takes a number of runs, not a time. One run gives that number, and warms the caches.
bool kf_hyperfine(const kf_argv *command, double seconds, kf_wall_time *time) {
    if (!time_runs(command, 1, time)) {
        return false;
    }
    double runs = fmin(fmax(seconds / fmax(time->mean, 1e-6), FEWEST_RUNS), MOST_RUNS);
    return time_runs(command, (int)runs, time);
}

// Of the results at `first` and at every `step` after it.
static kf_wall_time pooled(const json_t *results, size_t first, size_t step) {
    size_t runs = json_array_size(results) / step;
    kf_wall_time time = {.fastest = INFINITY};
    double squares = 0;
    for (size_t run = 0; run < runs; run++) {
        double seconds = kf_number_at(json_array_get(results, first + run * step), "mean");
        time.mean += seconds / (double)runs;
        time.fastest = fmin(time.fastest, seconds);
        squares += seconds * seconds;
    }
    time.deviation =
        sqrt(fmax(squares - (double)runs * time.mean * time.mean, 0) / (double)(runs - 1));
    return time;
}

bool kf_hyperfine_in_turns(const kf_argv *commands, int count, int runs, kf_wall_time *times) {
    kf_argv lines = {0};
    for (int i = 0; i < count * runs; i++) {
        kf_argv_add(&lines, command_line(&commands[i % count]).text);
    }
    json_t *results = results_of(&lines, 1);
    bool timed = results;
    for (int i = 0; timed && i < count; i++) {
        times[i] = pooled(results, (size_t)i, (size_t)count);
    }
    json_decref(results);
    kf_argv_free(&lines);
    return timed;
}
