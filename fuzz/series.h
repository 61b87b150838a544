// The sweep and the bulk stage are numbered series of puzzles. A seed and a number fix a puzzle, so
// each build goes at its own pace, and the calls that led to a failure can be made again.
#ifndef KF_SERIES_H
#define KF_SERIES_H

#include "puzzle/oracle.h"
#include "puzzle/random.h"

// Start from zeros and a seed.
typedef struct {
    uint64_t seed;

    // The puzzle that was asked for last.
    kf_bit_puzzle puzzle;
    bool opens;

    // Neighbouring puzzles form a group, and share what is dear to make.
    bool has_group;
    uint64_t group;
    kf_turned_key key, twin;
    kf_bit_grid first_holes;
} kf_puzzle_series;

// True if what the series holds is another group's, so that it has to be made anew.
static inline bool kf_enter_group(kf_puzzle_series *series, uint64_t group) {
    bool is_new = !series->has_group || series->group != group;
    series->has_group = true;
    series->group = group;
    return is_new;
}

// The random numbers of one puzzle or group.
static inline kf_random kf_random_for(const kf_puzzle_series *series, uint64_t number) {
    return (kf_random){kf_random_next(&(kf_random){series->seed + number})};
}

#endif
