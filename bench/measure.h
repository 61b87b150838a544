// What bench, compare and worst share: from a list of builds to timers that are ready to run.
#ifndef KF_MEASURE_H
#define KF_MEASURE_H

#include "climb.h"
#include "estimate.h"
#include "workload.h"

typedef struct {
    kf_workload_choice workload;
    double timeout;

    // Builds take turns round by round. Otherwise Google Benchmark runs one series after another.
    bool side_by_side;
    double seconds_a_series; // in each process

    // The sizes are set from each workload. With no `most_known`, there is no worst puzzle.
    kf_climb_options climb;
} kf_plan;

// One build at one size.
typedef struct {
    double cost_ns[KF_FAMILIES]; // rough
    int series[KF_FAMILIES];     // in the timer, for each of the workload's streams
    kf_finalists finalists;
    kf_stream finalist_streams[KF_MOST_FINALISTS];
    int finalist_series[KF_MOST_FINALISTS];
} kf_entry;

// All builds at one size.
typedef struct {
    const kf_workload *workload;
    kf_timer timer;
    kf_entry *entries;
} kf_measurement;

typedef struct {
    kf_builds *builds;
    kf_judge judge;
    kf_workload *workloads;
    kf_measurement *sizes;
    int size_count;
    double repeat_gain[KF_MAX_BUILDS]; // how much faster it is on the puzzle that it has just seen
} kf_session;

// Builds and verifies, seeks worst puzzles, and plans each size's timer. A build that fails, now or
// later, is reported and has its verdict set.
kf_session *kf_session_open(kf_builds *builds, const kf_plan *plan);
void kf_session_close(kf_session *session);

bool kf_any_failed(const kf_builds *builds);
bool kf_remembers_answers(const kf_session *session, int who);

// Runs each size in that many processes. With 0 it chooses: fewer if they are slow, and more while
// the machine is disturbed.
void kf_session_run(kf_session *session, int processes);

// Which of the build's finalists took longest, side by side; -1 if it has none.
int kf_slowest_finalist(const kf_measurement *measurement, int who);

#endif
