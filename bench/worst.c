#include "worst.h"

#include "draw.h"
#include "files.h"
#include "provenance.h"
#include "puzzles.h"
#include "write.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// By this much a puzzle must be slower, all through its interval, to take a record.
static const double CLEARLY = 1.02;

// A search of under a second is not worth a long timing.
enum { PROCESSES_AFTER_A_GLANCE = 2 * KF_GROUP };

static kf_session *search(kf_builds *builds, const kf_worst_options *options) {
    kf_plan plan = {
        .workload = {.sizes = {KF_MAX_SIZE}, .size_count = 1, .pool = KF_USUAL_POOL},
        .timeout = options->timeout,
        .seconds_a_series = 0.003,
        .climb = {.seconds = options->seconds,
                  .seed = options->seed,
                  .most_known = KF_MOST_KNOWN_FINALISTS},
    };
    kf_session *session = kf_session_open(builds, &plan);
    if (!kf_any_failed(builds)) {
        kf_session_run(session, options->seconds < 1 ? PROCESSES_AFTER_A_GLANCE : 0);
    }
    return session;
}

static void show(const kf_session *session, int who, int floor) {
    const kf_build *build = &session->builds->items[who];
    const kf_measurement *m = session->sizes;
    const kf_entry *entry = &m->entries[who];
    int slowest = kf_slowest_finalist(m, who);
    double cost = kf_time_of(&m->timer, &entry->finalist_series[slowest], 1).estimate.value;
    double mean = kf_time_of(&m->timer, entry->series, m->workload->count).estimate.value;
    double floor_mean =
        kf_time_of(&m->timer, m->entries[floor].series, m->workload->count).estimate.value;
    printf("The slowest puzzle found for %s takes %s, timed again in fresh processes:\n"
           "%s its mean over the six families, and %s the read floor.\n"
           "One puzzle repeated flatters the branch predictor, so a first call costs more.\n",
           build->label, kf_duration(cost).text, kf_times(cost / mean).text,
           kf_times(cost / floor_mean).text);
    json_t *notes = kf_json_of_build(session, m, who);
    kf_print_build_notes(stdout, false, build->label, notes, "as here");
    json_decref(notes);

    const kf_puzzle *puzzle = &entry->finalists.puzzles[slowest];
    putchar('\n');
    kf_draw(stdout, puzzle, kf_wants_colour(stdout));
    putchar('\n');
    kf_write_literals(stdout, puzzle, "[]");
    kf_call call = kf_call_of(puzzle);
    kf_text path = kf_save_script(KF_WORST_FOLDER, build->name, &(kf_script){&call, 1, 1});
    if (path.text[0]) {
        printf("\nSaved as %s. `bench` and `compare` time it from now on.\n",
               kf_word_to_paste(kf_short_path(path.text).text).text);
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
    int floor_index = kf_builds_add(&builds, &floor);
    kf_note("searching for %g s", options->seconds);
    kf_session *session = search(&builds, options);
    bool failed = kf_any_failed(&builds);
    if (!failed) {
        show(session, who, floor_index);
    }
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

// The challenger's time over the holder's, with the two taking turns.
static kf_estimate duel(kf_session *session, int who, const kf_puzzle pair[2], double cost_ns) {
    kf_timer timer = {.builds = session->builds, .judge = &session->judge, .pool = KF_USUAL_POOL};
    kf_stream streams[] = {kf_stream_of("holder", &pair[0], 1),
                           kf_stream_of("challenger", &pair[1], 1)};
    kf_series series[] = {{.who = who, .stream = &streams[0], .cost_ns = cost_ns},
                          {.who = who, .stream = &streams[1], .cost_ns = cost_ns}};
    int holder = kf_timer_plan_block(&timer, series, 2, 0.005);
    while (timer.processes < session->sizes->timer.processes) {
        kf_timer_run(&timer);
    }
    kf_estimate ratio =
        kf_ratio_of(&timer, (kf_pairs){&(int){holder + 1}, &holder, 1}, 0, KF_CONFIDENCE).estimate;
    kf_timer_free(&timer);
    free(streams[0].puzzles);
    free(streams[1].puzzles);
    return ratio;
}

static void renew(kf_session *session, int who, const char *folder) {
    const char *name = session->builds->items[who].name;
    const kf_finalists *finalists = &session->sizes->entries[who].finalists;
    int slowest = kf_slowest_finalist(session->sizes, who);
    kf_puzzle pair[2] = {finalists->puzzles[slowest], finalists->puzzles[slowest]};
    kf_text record = record_of(folder, name);
    if (record.text[0]) {
        int count = 0;
        kf_puzzle *held = kf_load_puzzles(record.text, 1, &count);
        pair[0] = *held;
        free(held);
        kf_estimate ratio = duel(session, who, pair, finalists->cost_ns[slowest]);
        printf("%s: the slowest found takes %s as long as the record\n", name,
               kf_times(ratio.value).text);
        if (kf_any_failed(session->builds) || ratio.low < CLEARLY ||
            kf_puzzle_equal(&pair[0], &pair[1])) {
            return;
        }
    }
    kf_call call = kf_call_of(&pair[1]);
    uint64_t hash = kf_hash(KF_HASH_START, &call.puzzle, sizeof call.puzzle);
    kf_draft draft =
        kf_draft_open(kf_format("%s/%s-%08x.json", folder, name, (unsigned)(hash >> 32)).text);
    kf_write_puzzle(draft.stream, &call.puzzle, &call.opens);
    kf_draft_commit(&draft);
    if (record.text[0]) {
        unlink(record.text);
    }
    printf("%s: a new record, %s\n", name, kf_base_name(draft.path.text));
}

int kf_renew_worst(const char *folder, const kf_worst_options *options) {
    kf_builds builds = kf_select(NULL, NULL, 0);
    kf_session *session = search(&builds, options);
    for (int who = 0; who < builds.count && !kf_any_failed(&builds); who++) {
        renew(session, who, folder);
    }
    kf_session_close(session);
    bool failed = kf_any_failed(&builds);
    free(builds.items);
    return kf_exit_status(failed);
}
