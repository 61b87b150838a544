// Measuring a set of implementations side by side: what bench and worst both do.
#ifndef KF_MEASURE_H
#define KF_MEASURE_H

#include "climb.h"
#include "statistics.h"
#include "verify.h"

#define KF_BASELINE "naive_padding"

typedef struct {
    int puzzles; // fewer than the pool holds if the implementation is too slow for all
    kf_tally nanoseconds;
    kf_tally speed_up, over_floor; // each on the puzzles that both sides were timed on
} kf_cell_tally;

typedef struct {
    kf_pace paces[KF_MAX_POOLS];
    kf_summit summit;
    kf_cell_tally pools[KF_MAX_POOLS], geomean, worst;
} kf_row;

typedef struct {
    // Set by the caller.
    kf_builds builds; // kf_measure adds the read floor, and builds them
    kf_pool pools[KF_MAX_POOLS];
    int pool_count;
    int processes;
    double timeout;
    kf_climb_options climb; // with no seconds, no worst puzzle is sought

    kf_row *rows;
} kf_measurement;

// Returns whether every implementation was right. One that is not is named, and is not timed.
bool kf_measure(kf_measurement *measurement);

#endif
