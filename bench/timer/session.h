// What bench, compare and worst do once, before any timing: they make the workloads, build the
// plug-ins, check every build's answers, and choose the cores. timer.h goes on from there.
#ifndef KF_SESSION_H
#define KF_SESSION_H

#include "bench/timer/climber.h"
#include "bench/timer/process.h"
#include "runner/saved.h"

// The options that those commands share.
typedef struct {
    kf_workload_choice workload;
    double timeout;
    bool latency;
} kf_timing_options;

typedef struct {
    kf_builds *builds;
    double cost_ns[KF_MAX_BUILDS]; // a first guess at a call of each
    kf_conditions conditions;
    kf_workload *workloads; // one for each size
    int count;

    kf_climb_options climb; // all 0 if no worst puzzle is sought
    kf_known_puzzles known;
} kf_session;

// A build that fails, now or later, is reported and has its verdict set.
kf_session *kf_session_open(kf_builds *builds, const kf_timing_options *options,
                            kf_climb_options climb);
void kf_session_close(kf_session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(kf_session, kf_session_close)

#endif
