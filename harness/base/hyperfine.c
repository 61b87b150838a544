#include "base/hyperfine.h"

#include "base/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FEWEST_RUNS = 3, MOST_RUNS = 2000 };

// hyperfine splits its command as a shell would, and runs the words without one.
static char *command_line(GStrv command) {
    GString *line = g_string_new(NULL);
    for (char **word = command; *word; word++) {
        g_autofree char *quoted = g_shell_quote(*word);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted);
    }
    return g_string_free_and_steal(line);
}

// Runs each line that many times, one line after another. Returns the `results` of hyperfine's
// report, to be released; or NULL, after a note.
static json_t *results_of(GStrv lines, int runs) {
    g_autofree char *hyperfine = g_find_program_in_path("hyperfine");
    if (!hyperfine) {
        kf_note("hyperfine is not on PATH. Install it, or use ./run in a checkout: it fetches it.");
        return NULL;
    }
    int file = kf_memory_file();
    const char *path = kf_memory_file_path(file);
    g_autofree char *how_often = g_strdup_printf("--runs=%d", runs);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, hyperfine, "-N", "--style=none", how_often, "--export-json",
                            path, "--", NULL);
    g_strv_builder_addv(command, (const char **)lines);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_autofree char *said = NULL;
    json_auto_t *report = kf_run_capturing(argv, &said) == 0 ? json_load_file(path, 0, NULL) : NULL;
    close(file);
    json_t *results = json_object_get(report, "results");
    if (json_array_size(results) == g_strv_length(lines)) {
        return json_incref(results);
    }
    if (!kf_interrupted()) {
        kf_note_undone("hyperfine could not time %s\n%s", lines[1] ? "its commands" : *lines, said);
    }
    return NULL;
}

static bool time_runs(GStrv command, int runs, kf_wall_time *time) {
    g_autofree char *line = command_line(command);
    json_auto_t *results = results_of(KF_WORDS(line), runs);
    const json_t *result = json_array_get(results, 0);
    *time = (kf_wall_time){.mean = kf_number_at(result, "mean"),
                           .deviation = kf_number_at(result, "stddev"),
                           .fastest = kf_number_at(result, "min")};
    return results != NULL;
}

// hyperfine takes a number of runs, not a time. One run gives that number, and warms the caches.
bool kf_hyperfine(GStrv command, double seconds, kf_wall_time *time) {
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

bool kf_hyperfine_interleaved(const GStrv *commands, int count, int runs, kf_wall_time *times) {
    g_auto(GStrv) lines = g_new0(char *, (size_t)(count * runs + 1));
    for (int i = 0; i < count * runs; i++) {
        lines[i] = command_line(commands[i % count]);
    }
    json_auto_t *results = results_of(lines, 1);
    for (int i = 0; results && i < count; i++) {
        times[i] = pooled(results, (size_t)i, (size_t)count);
    }
    return results != NULL;
}
