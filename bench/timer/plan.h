// How long each build's warm-up and run are. A rehearsal, in a process that does not count, shows
// what its calls cost and how long its memory grows.
#ifndef KF_PLAN_H
#define KF_PLAN_H

#include "bench/timer/process.h"

// One set has nothing to be checked against.
enum { KF_FEWEST_SETS = 2 };

typedef struct {
    double cost_ns[KF_FAMILIES]; // of a call on each stream, roughly
    int calls[KF_FAMILIES];      // in a run
    double warm_up;              // as a share of a run
    bool unsettled;              // its memory was still growing when the rehearsal ran out of time
} kf_plan;

// A plan for each build, to be freed. One that fails is reported and has its verdict set. A file is
// cut short if even the fewest sets would not get through it in `seconds`.
kf_plan *kf_plan_runs(kf_builds *builds, kf_workload *workload, const kf_conditions *conditions,
                      double seconds);

// Does the run go past the end of that stream's puzzles?
static inline bool kf_runs_out(const kf_plan *plan, const kf_workload *workload, int stream) {
    return plan->calls[stream] > workload->streams[stream].timed.count;
}

#endif
