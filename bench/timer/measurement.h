// What is known of some builds on one workload.
#ifndef KF_MEASUREMENT_H
#define KF_MEASUREMENT_H

#include "bench/timer/climb.h"
#include "bench/timer/timer.h"
#include "bench/timer/workload.h"

// One build. Its arrays have an element for each of the workload's streams.
typedef struct {
    // From the pilot.
    double cost_ns[KF_FAMILIES];     // rough
    int settling_calls[KF_FAMILIES]; // if it needs more than the usual
    int warming;                     // its warm-up before a turn, as a multiple of the usual
    double repeat_gain; // how much faster it is on a puzzle just seen; 0 if not measured
    bool has_stalled;   // so it may do rare work, of which a long run holds too little
    bool never_settles; // it goes on touching new memory

    // Its series in the timer.
    int settle_series[KF_FAMILIES], series[KF_FAMILIES];

    kf_finalists finalists;
    kf_stream finalist_stream;
    int finalist_series[KF_MOST_FINALISTS];
} kf_entry;

typedef struct {
    kf_workload *workload;
    kf_timer timer;
    kf_entry *entries;
    int restarts;   // after which builds settle for longer
    int file_limit; // if not 0, there is time for only this many of a file's puzzles
} kf_measurement;

// A branch predictor alone can halve the time of a repeat.
static inline bool kf_may_remember(const kf_entry *entry) {
    return entry->repeat_gain >= 3;
}

#endif
