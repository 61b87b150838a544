// The samples of every build on one workload, by the recipe of docs/method.md. Opening a timer
// plans the runs; set.h then takes the samples, and estimate.h reads them. From small to large:
//
//   batch   the calls between two pauses of the clock: see bench/worker/timed_loop.h
//   slice   the batches that a process runs before the next build's process gets the core
//   run     all the timed slices of one process
//   set     one run of each build
//   cycle   KF_CYCLE sets, after each of which `compare` looks at its verdict
#ifndef KF_TIMER_H
#define KF_TIMER_H

#include "bench/timer/estimate.h"
#include "bench/timer/plan.h"
#include "bench/timer/session.h"

// What has been measured of one build.
typedef struct {
    kf_timing streams[KF_FAMILIES];

    kf_finalists finalists; // for its worst puzzle
    kf_cursor finalist_lists[KF_MOST_FINALISTS];
    kf_timing worst[KF_MOST_FINALISTS];

    double setup_ns; // the least that any process saw
    char picked[64]; // the implementation that a build of kf_opens runs
} kf_entry;

typedef struct {
    kf_builds *builds;
    kf_plan *plans;    // one for each
    kf_entry *entries; // likewise
    const kf_conditions *conditions;
    kf_workload *workload;
    int sets; // so far
} kf_timer;

// For the session's workload of that index. It seeks worst puzzles, if the session does. `seconds`
// is as for kf_plan_runs.
kf_timer *kf_timer_open(kf_session *session, int index, double seconds);
void kf_timer_close(kf_timer *timer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(kf_timer, kf_timer_close)

static inline bool kf_is_timed(const kf_timer *timer, int who) {
    return !timer->builds->items[who].verdict;
}

// Which of the build's finalists took longest; -1 if it has none.
int kf_slowest_finalist(const kf_entry *entry);

#endif
