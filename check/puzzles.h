// The puzzles that a check makes up.
#ifndef KF_CHECK_PUZZLES_H
#define KF_CHECK_PUZZLES_H

#include "puzzle/grid.h"
#include "puzzle/random.h"

// For the search: one of the fuzzer's puzzles, with a lock of that size.
kf_puzzle kf_random_puzzle(kf_random *random, int lock_size);

// For timing: it does not open, yet no count or bounding box says so, so every placement has to be
// tried.
kf_puzzle kf_costly_puzzle(kf_random *random, int key_size, int lock_size);

// For hints: one of the fuzzer's puzzles, or of the kinds that tell one slip from another.
kf_puzzle kf_probe_puzzle(kf_random *random, int n);

#endif
