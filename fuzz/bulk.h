// The bulk stage: an endless series of cheap puzzles, for the faults that only numbers reach.
#ifndef KF_BULK_H
#define KF_BULK_H

#include "fuzz/series.h"

// So many puzzles in a row have one key, and locks of one size.
enum { KF_BULK_GROUP = 64 };

void kf_make_bulk_puzzle(kf_puzzle_series *series, uint64_t number);

#endif
