#include "bench/worst.h"

#include "base/files.h"
#include "bench/reports/notes.h"
#include "bench/result/measured.h"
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
    kf_plan plan = {
        .workload = {.families = kf_headline_families(),
                     .sizes = {KF_MAX_SIZE},
                     .size_count = 1,
                     .pool = KF_USUAL_POOL},
        .timeout = options->timeout,
        .climb = {.seconds = options->seconds,
                  .seed = options->seed,
                  .most_known = KF_MOST_KNOWN_FINALISTS,
                  .from = options->from,
                  .keeps_first = keeps_first},
    };
    return kf_session_open(builds, &plan);
}

// A search of under a second is not worth a long timing.
static kf_timer *search(kf_session *session) {
    kf_timer *timer = kf_timer_open(session, 0, INFINITY);
    if (!kf_any_blamed(session->builds)) {
        kf_measure(timer, session->plan.climb.seconds < 1 ? KF_FEWEST_PROCESSES : KF_CYCLE);
    }
    return timer;
}

static void show(const kf_timer *timer, int who) {
    const kf_build *build = &timer->builds->items[who];
    const kf_entry *entry = &timer->entries[who];
    g_autoptr(kf_result) result = kf_result_of_bench(timer);
    const kf_row *row = &result->rows[who];
    const kf_time *worst = &row->times[KF_WORST];
    kf_document screen = {stdout, KF_PLAIN};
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
    const char *path = kf_save_script(KF_WORST_FOLDER, build->name, &(kf_script){&call, 1, 1});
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
    kf_session *session = open_session(&builds, options, false);
    kf_timer *timer = search(session);
    bool failed = kf_any_blamed(&builds);
    if (!failed) {
        show(timer, who);
    }
    kf_timer_close(timer);
    kf_session_close(session);
    free(builds.items);
    return kf_exit_status(failed);
}

// NAME-HASH.json in the folder; empty if there is none.
static kf_text record_of(const char *folder, const char *name) {
    int count = 0;
    kf_text *paths = kf_list_files(folder, ".json", &count);
    kf_text found = {0};
    for (int i = 0; i < count; i++) {
        if (kf_starts_with(kf_base_name(paths[i].text), kf_format("%s-", name).text)) {
            found = paths[i];
        }
    }
    free(paths);
    return found;
}

// The record is the first finalist.
static bool beats_record(const kf_timer *timer, const char *name, int challenger) {
    const kf_timing *worst = timer->entries->worst;
    kf_estimate ratio = kf_ratio_of(&worst[challenger], &worst[0], 1, KF_CONFIDENCE).estimate;
    printf("%s: the slowest found takes %s as long as the record\n", name,
           kf_times(ratio.value).text);
    return ratio.low >= CLEARLY;
}

static void write_record(const char *folder, const char *name, const kf_puzzle *puzzle) {
    kf_call call = kf_call_of(puzzle);
    uint64_t hash = kf_hash(KF_HASH_START, puzzle, sizeof *puzzle);
    kf_draft draft =
        kf_draft_open(kf_format("%s/%s-%08x.json", folder, name, (unsigned)(hash >> 32)).text);
    kf_write_puzzle(draft.stream, puzzle, &call.opens);
    kf_draft_commit(&draft);
    printf("%s: a new record, %s\n", name, kf_base_name(draft.path.text));
}

static void renew(kf_build *build, const char *folder, kf_worst_options options) {
    kf_text record = record_of(folder, build->name);
    options.from = record.text[0] ? record.text : NULL;
    kf_builds alone = {build, 1};
    kf_session *session = open_session(&alone, &options, options.from != NULL);
    kf_timer *timer = search(session);
    if (!build->verdict) {
        int slowest = kf_slowest_finalist(timer->entries);
        if (!options.from || beats_record(timer, build->name, slowest)) {
            write_record(folder, build->name, &timer->entries->finalists.puzzles[slowest]);
            unlink(record.text);
        }
    }
    kf_timer_close(timer);
    kf_session_close(session);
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
