#include "bench/timer/session.h"

#include "plugin/plugin.h"
#include "plugin/symbols.h"
#include "puzzle/oracle.h"
#include "runner/judge.h"
#include "runner/replay.h"
#include "search/generate.h"

// A build's answers are checked on this many of the fuzzer's puzzles and of the workloads', or on
// as many as it gets through in the time. The grids move to other addresses after every few.
enum { OF_ALL_SIZES = 4000, OF_THE_WORKLOADS = 1000, CALLS_AT_AN_ADDRESS = 16 };
static const double SECONDS_A_BUILD = 1;
static const double SECONDS_TO_SHRINK = 5;

// Each puzzle tests the quick oracle too, on whose answers the timed loop relies.
static void add_call(kf_script *script, const kf_packed *packed) {
    kf_puzzle puzzle;
    kf_unpack(packed, &puzzle.key, &puzzle.lock);
    kf_call call = kf_call_of(&puzzle);
    call.at = kf_addresses_from(0, (uint64_t)script->count / CALLS_AT_AN_ADDRESS);
    if (packed->opens != call.opens) {
        kf_die("keyfit's quick oracle disagrees with its reference, which is a bug in keyfit");
    }
    kf_script_add(script, call);
}

// The two kinds are mixed, so that a slow build meets both in its time.
static kf_script script_for(const kf_workload *workloads, int count) {
    kf_script script = {0};
    kf_random random = {1};
    kf_cursor sources[KF_SIZES * KF_FAMILIES] = {0};
    int streams = count * workloads->count;
    for (int i = 0; i < streams; i++) {
        sources[i] = workloads[i % count].streams[i / count].source;
    }
    for (int i = 0; i < OF_THE_WORKLOADS; i++) {
        kf_packed drawn;
        add_call(&script, kf_next_puzzle(&sources[i % streams], workloads->listed, &drawn));
        for (int more = 0; more < OF_ALL_SIZES / OF_THE_WORKLOADS; more++) {
            kf_sketch sketch = kf_generate(&random);
            kf_bit_puzzle bits = kf_bits_of(&sketch.puzzle);
            kf_packed packed = kf_pack(&sketch.puzzle, kf_quick_answer(&bits));
            add_call(&script, &packed);
        }
    }
    return script;
}

static void note_twins(const kf_builds *builds) {
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (kf_build *build = builds->items; build < builds->items + builds->count; build++) {
        char *identity = kf_code_identity(build);
        const char *twin = g_hash_table_lookup(labels, identity);
        if (twin) {
            kf_note("%s and %s load the same code and data, so any difference in their times is "
                    "noise",
                    twin, build->label);
        }
        g_hash_table_insert(labels, identity, (char *)build->label);
    }
}

// Calls each build, alone, on the saved failures and then on the script.
static void verify_builds(kf_session *session, kf_saved_failures *saved) {
    kf_builds *builds = session->builds;
    const kf_judge_options *judge = &session->conditions.judge;
    kf_script script = script_for(session->workloads, session->count);
    for (int who = 0; who < builds->count; who++) {
        kf_build *build = &builds->items[who];
        double seconds_a_call = 0;
        kf_replay_saved(build, saved, judge);
        if (!build->verdict && !kf_interrupted()) {
            kf_progress((double)who / builds->count, "checking the answers of %s", build->label);
            kf_verify((kf_plugin){.build = build, .flavour = KF_TIMED}, &script, SECONDS_A_BUILD,
                      judge, &seconds_a_call);
        }
        session->cost_ns[who] = 1 + seconds_a_call * 1e9;
    }
    free(script.calls);
}

// keyfit keeps to them itself, and so does all that it starts, hyperfine too.
static kf_core_choice keep_to_the_fastest_cores(void) {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    kf_core_choice cores = kf_choose_cores("/sys/devices", &allowed);
    kf_run_on(&cores.set);
    return cores;
}

kf_session *kf_session_open(kf_builds *builds, const kf_timing_options *options,
                            kf_climb_options climb) {
    kf_session *session = g_new(kf_session, 1);
    kf_judge_options judge = {
        .timeout = options->timeout, .shrink_seconds = SECONDS_TO_SHRINK, .out = stderr};
    *session = (kf_session){.builds = builds,
                            .conditions = {.judge = judge, .latency = options->latency},
                            .climb = climb};
    session->workloads = kf_make_workloads(&options->workload, &session->count);
    kf_begin_lists(&session->workloads[0]);

    // A saved failure may be one that only the sanitizers see.
    kf_saved_failures saved = kf_load_saved_failures();
    kf_make_plugins(builds, KF_WANT_ALL_LAYOUTS | (saved.count ? KF_WANT_SANITISED : 0));
    note_twins(builds);
    kf_catch_interrupts();
    verify_builds(session, &saved);
    kf_saved_failures_free(&saved);

    if (climb.most_known) {
        session->known = kf_known_worst(climb.from, true);
    }
    session->conditions.cores = keep_to_the_fastest_cores();
    return session;
}

void kf_session_close(kf_session *session) {
    for (int i = 0; i < session->count; i++) {
        kf_close_workload(&session->workloads[i]);
    }
    g_free(session->workloads);
    free(session->known.puzzles);
    g_free(session);
}
