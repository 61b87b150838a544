// What bench, compare and worst share: from a list of builds to their times.
#ifndef KF_MEASURE_H
#define KF_MEASURE_H

#include "bench/timer/estimate.h"
#include "bench/timer/measurement.h"

typedef struct {
    kf_workload_choice workload;
    double timeout;
    bool latency;

    // The sizes are set from each workload. With no `most_known`, there is no worst puzzle.
    kf_climb_options climb;
} kf_plan;

typedef struct {
    kf_plan plan;
    kf_builds *builds;
    kf_judge judge;
    kf_core_choice cores;
    kf_workload *workloads; // one for each size
    int count;
    double cost_ns[KF_MAX_BUILDS]; // a first guess
    kf_known_puzzles known;
} kf_session;

// Builds and verifies. A build that fails, now or later, is reported and has its verdict set.
kf_session *kf_session_open(kf_builds *builds, const kf_plan *plan);
void kf_session_close(kf_session *session);

// Runs the pilot on one of the session's workloads, seeks worst puzzles, and plans the timer. A
// file is cut short if even the fewest processes would not get through it in `seconds`.
kf_measurement *kf_measurement_open(kf_session *session, int workload, double seconds);
void kf_measurement_close(kf_measurement *m);

// Runs one more set, or two where it begins a group: one alone has nothing to be checked against.
// If the first two show that a build had not settled, the count starts again.
enum { KF_FEWEST_PROCESSES = 2 };
void kf_measure_once(kf_measurement *m);

// Runs that many. With 0 it chooses: fewer if they are slow, and more while the machine is
// disturbed.
void kf_measure(kf_measurement *m, int processes);

// Which of the build's finalists took longest, side by side; -1 if it has none.
int kf_slowest_finalist(const kf_measurement *m, int who);

#endif
