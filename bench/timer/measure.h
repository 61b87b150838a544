// What bench, compare and worst share: from a list of builds to their times.
#ifndef KF_MEASURE_H
#define KF_MEASURE_H

#include "bench/timer/climb.h"
#include "bench/timer/timer.h"

typedef struct {
    kf_workload_choice workload;
    double timeout;
    bool latency;
    bool short_turns;

    // The sizes are set from each workload. With no `most_known`, there is no worst puzzle.
    kf_climb_options climb;
} kf_plan;

typedef struct {
    kf_plan plan;
    kf_builds *builds;
    kf_conditions conditions;
    const char *kind_of_cores;
    kf_workload *workloads; // one for each size
    int count;
    double cost_ns[KF_MAX_BUILDS]; // a first guess
    kf_known_puzzles known;
} kf_session;

// Builds and verifies. A build that fails, now or later, is reported and has its verdict set.
kf_session *kf_session_open(kf_builds *builds, const kf_plan *plan);
void kf_session_close(kf_session *session);

// One set has nothing to be checked against.
enum { KF_FEWEST_PROCESSES = 2 };

// Plans the timing of one of the session's workloads, and seeks worst puzzles. A file is cut short
// if even the fewest processes would not get through it in `seconds`.
kf_timer *kf_timer_open(kf_session *session, int workload, double seconds);
void kf_timer_close(kf_timer *timer);

// Runs that many sets. With 0 it runs a cycle, or fewer if they are slow.
void kf_measure(kf_timer *timer, int processes);

// Which of the build's finalists took longest; -1 if it has none.
int kf_slowest_finalist(const kf_entry *entry);

#endif
