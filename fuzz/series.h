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

// The sweep: a puzzle planted at every placement of every pair of sizes, and its near miss.
// That is four turns and M + N - 1 slides each way, summed over the 171 pairs of sizes.
enum { KF_PLACEMENTS = 369816, KF_SWEEP_GROUP = 2 };

typedef struct {
    int key_size, lock_size;
    kf_placement placement;
} kf_sized_placement;

// The placement that the sweep takes at that step. The seed picks the order, and any stretch of it
// is spread over all the sizes.
kf_sized_placement kf_placement_at(uint64_t seed, uint64_t step);

// Puzzle 2S is planted at the placement of step S. As far as can be, no other placement opens it,
// so a check that skips this one says false. Puzzle 2S + 1 is the same, with a cell of the lock
// flipped under the key.
void kf_make_sweep_puzzle(kf_puzzle_series *series, uint64_t number);

// The bulk stage: an endless series of cheap puzzles, for the faults that only numbers reach. So
// many in a row have one key, and locks of one size.
enum { KF_BULK_GROUP = 64 };
void kf_make_bulk_puzzle(kf_puzzle_series *series, uint64_t number);

#endif
