#include "verify.h"

#include "generate.h"
#include "judge.h"
#include "oracle.h"

#include <stdlib.h>

static const double SECONDS_A_BUILD = 1;
enum { OF_ALL_SIZES = 4000, OF_THE_WORKLOADS = 1000 };

// Each puzzle tests the quick oracle too, on whose answers the timed loop relies.
static void add_call(kf_script *script, const kf_puzzle *puzzle) {
    kf_call call = kf_call_of(puzzle);
    call.at = kf_addresses_from((uint64_t)script->count / 16);
    if (kf_quick_answer(puzzle) != call.opens) {
        kf_die("keyfit's quick oracle disagrees with its reference, which is a bug in keyfit");
    }
    kf_script_add(script, call);
}

// The two kinds are mixed, so that a slow build meets both in its time.
static kf_script script_for(const kf_workload *workloads, int count) {
    kf_script script = {0};
    kf_random random = {1};
    for (int i = 0; i < OF_THE_WORKLOADS; i++) {
        const kf_workload *workload = &workloads[i % count];
        const kf_stream *stream = &workload->streams[i / count % workload->count];
        kf_puzzle puzzle;
        kf_unpack(&stream->puzzles[i / count / workload->count % stream->count], &puzzle);
        add_call(&script, &puzzle);
        for (int more = 0; more < OF_ALL_SIZES / OF_THE_WORKLOADS; more++) {
            puzzle = kf_generate(&random).puzzle;
            add_call(&script, &puzzle);
        }
    }
    return script;
}

void kf_verify_builds(kf_builds *builds, const kf_workload *workloads, int count,
                      const kf_judge *judge, double *cost_ns) {
    kf_script script = script_for(workloads, count);
    for (int who = 0; who < builds->count && !kf_interrupted(); who++) {
        kf_build *build = &builds->items[who];
        kf_progress((double)who / builds->count, "checking the answers of %s", build->label);
        kf_pace pace = {0};
        kf_verify((kf_plugin){build, KF_TIMED, 0}, false, &script, SECONDS_A_BUILD, judge, &pace);
        cost_ns[who] = 1 + pace.seconds_a_call * 1e9;
    }
    free(script.calls);
}
