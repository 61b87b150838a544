#include "bench/worst.h"

#include "base/files.h"
#include "bench/reports/notes.h"
#include "bench/result/measured.h"
#include "bench/timer/set.h"
#include "plugin/select.h"
#include "puzzle/draw.h"
#include "puzzle/write.h"
#include "runner/saved.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// By this much a puzzle must be slower, all through its interval, to take a record.
static const double CLEARLY = 1.02;

static kf_session *open_session(kf_builds *builds, const kf_worst_options *options,
                                bool keeps_first) {
    kf_timing_options timing = {.workload = {.families = kf_headline_families(),
                                             .sizes = {KF_MAX_SIZE},
                                             .size_count = 1,
                                             .pool = KF_USUAL_POOL},
                                .timeout = options->timeout};
    kf_climb_options climb = {.seconds = options->seconds,
                              .seed = options->seed,
                              .most_known = KF_MOST_KNOWN_FINALISTS,
                              .from = options->from,
                              .keeps_first = keeps_first};
    return kf_session_open(builds, &timing, climb);
}

// NULL if a build fails. A search of under a second is not worth a long timing.
static kf_timer *search_and_time(kf_session *session, double seconds) {
    if (kf_any_blamed(session->builds)) {
        return NULL;
    }
    kf_timer *timer = kf_timer_open(session, 0, INFINITY);
    if (!kf_any_blamed(session->builds)) {
        kf_run_sets(timer, seconds < 1 ? KF_FEWEST_SETS : KF_CYCLE);
    }
    if (kf_any_blamed(session->builds)) {
        kf_timer_close(timer);
        return NULL;
    }
    return timer;
}

static void show(const kf_timer *timer, int who) {
    const kf_build *build = &timer->builds->items[who];
    const kf_entry *entry = &timer->entries[who];
    g_autoptr(kf_result) result = kf_result_of_bench(timer);
    const kf_row *row = &result->rows[who];
    const kf_time *worst = &row->times[KF_WORST];
    kf_document screen = {.out = stdout, .markup = KF_PLAIN};
    kf_paragraph(
        screen,
        "The slowest puzzle found for %s takes %s, timed again in fresh processes. That is "
        "%s its overall time, and %s the read floor.",
        row->label, kf_duration(worst->ns.value).text,
        kf_times(worst->ns.value / kf_ns(row, KF_OVERALL)).text, kf_times(worst->over_floor).text);
    puts("One puzzle repeated flatters the branch predictor, so a first call costs more.");
    puts(
        entry->finalists.still_climbing
            ? "The search was still climbing, so a longer one (--seconds) may find a slower puzzle."
            : "The search had stopped climbing: the last third of it gained less than 2%.");
    kf_gap(screen);
    kf_print_warnings(screen, result);

    const kf_puzzle *puzzle = &entry->finalists.puzzles[kf_slowest_finalist(entry)];
    kf_draw(stdout, puzzle, kf_wants_colour(stdout));
    putchar('\n');
    kf_write_literals(stdout, puzzle, "[]");
    kf_call call = kf_call_of(puzzle);
    kf_script script = {.calls = &call, .count = 1};
    const char *path = kf_save_script(KF_WORST_FOLDER, build->name, &script);
    if (path) {
        printf("\nSaved as %s. `bench` and `compare` time it from now on.\n",
               kf_word_to_paste(kf_short_path(path)));
    }
}

int kf_worst(const char *word, const kf_worst_options *options) {
    kf_build build = kf_build_named(word);
    kf_build floor = kf_build_named("read_floor");
    if (build.is_floor) {
        kf_die("the read floor costs the same on every puzzle");
    }
    kf_builds builds = {0};
    int who = kf_builds_add(&builds, &build);
    kf_builds_add(&builds, &floor);
    kf_note("searching for %g s", options->seconds);
    g_autoptr(kf_session) session = open_session(&builds, options, false);
    g_autoptr(kf_timer) timer = search_and_time(session, options->seconds);
    if (timer) {
        show(timer, who);
    }
    free(builds.items);
    return kf_exit_status(!timer);
}

// NAME-HASH.json in the folder, whatever the hash; or NULL.
static const char *record_of(const char *folder, const char *name) {
    g_autofree char *start = g_strconcat(name, "-", NULL);
    g_auto(GStrv) paths = kf_files_in(folder, ".json");
    const char *found = NULL;
    for (char **path = paths; *path; path++) {
        if (g_str_has_prefix(basename(*path), start)) {
            found = g_intern_string(*path);
        }
    }
    return found;
}

// The record is the first finalist.
static bool beats_record(const kf_timing *worst, int challenger, const char *name) {
    kf_estimate ratio = kf_ratio_of(&worst[challenger], &worst[0], 1, KF_CONFIDENCE).estimate;
    printf("%s: the slowest found takes %s as long as the record\n", name,
           kf_times(ratio.value).text);
    return ratio.low >= CLEARLY;
}

static void write_record(const char *folder, const char *name, const kf_puzzle *puzzle) {
    kf_call call = kf_call_of(puzzle);
    g_autofree char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) {
        kf_die("out of memory");
    }
    kf_write_puzzle(out, puzzle, &call.opens);
    fclose(out);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *path = g_strdup_printf("%s/%s-%.8s.json", folder, name, hash);
    kf_write_or_die(path, text);
    printf("%s: a new record, %s\n", name, basename(path));
}

static void renew(kf_build *build, const char *folder, kf_worst_options options) {
    const char *record = record_of(folder, build->name);
    options.from = record;
    kf_builds alone = {.items = build, .count = 1};
    g_autoptr(kf_session) session = open_session(&alone, &options, record != NULL);
    g_autoptr(kf_timer) timer = search_and_time(session, options.seconds);
    if (!timer) {
        return;
    }
    const kf_entry *entry = &timer->entries[0];
    int slowest = kf_slowest_finalist(entry);
    if (record && !beats_record(entry->worst, slowest, build->name)) {
        return;
    }
    write_record(folder, build->name, &entry->finalists.puzzles[slowest]);
    if (record) {
        unlink(record);
    }
}

int kf_renew_worst(const char *folder, const kf_worst_options *options) {
    kf_builds builds = kf_select(NULL, NULL, 0);
    for (int who = 0; who < builds.count; who++) {
        renew(&builds.items[who], folder, *options);
    }
    bool failed = kf_any_blamed(&builds);
    free(builds.items);
    return kf_exit_status(failed);
}
