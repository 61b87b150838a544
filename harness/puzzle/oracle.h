// The rule's answer, about a hundred times as fast as the reference gives it. It never blames a
// build: the reference checks a sample of its answers in each run, and judges every dispute.
#ifndef KF_ORACLE_H
#define KF_ORACLE_H

#include "puzzle/bit_grid.h"

bool kf_quick_answer(const kf_bit_puzzle *puzzle);

// One row of the key in each of its four turns.
typedef uint32_t kf_four_rows __attribute__((vector_size(16)));

// A key that is ready for many locks. Its rows lie between empty ones, so that a slide needs no
// test of its range.
typedef struct {
    int size;
    kf_four_rows padded[3 * KF_MAX_SIZE];
} kf_turned_key;

// `turned` must be zeroed, or hold an earlier key.
void kf_turn_key(const kf_bit_grid *key, kf_turned_key *turned);

// The holes of the lock that this placement opens.
kf_bit_grid kf_holes_under(const kf_turned_key *key, int lock_size, kf_placement placement);

// How many placements open the lock, counted up to `most`. With no hole it is `most`.
int kf_count_fits(const kf_turned_key *key, const kf_bit_grid *holes, int most);

#endif
