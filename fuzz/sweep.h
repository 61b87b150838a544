// The sweep: a puzzle planted at every placement of every pair of sizes, and its near miss.
#ifndef KF_SWEEP_H
#define KF_SWEEP_H

#include "fuzz/series.h"

// Four turns and M + N - 1 slides each way, summed over the 171 pairs of sizes.
enum { KF_PLACEMENTS = 369816 };

// Each has two puzzles.
enum { KF_SWEEP_GROUP = 2 };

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

#endif
