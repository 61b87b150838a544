// The fast source of puzzles with known answers, for the timer and for fuzzing in bulk.
//
// It draws the families of family.h, a row at a time. So for a seed it gives other puzzles than
// `gen` does, whose puzzles are drawn a cell at a time and may never change.
#ifndef KF_PUZZLE_SOURCE_H
#define KF_PUZZLE_SOURCE_H

#include "puzzle/bit_grid.h"
#include "puzzle/random.h"

// Each bit is set with a chance of `permille` in 1,000.
kf_bit_grid kf_random_bits(kf_random *random, int size, int permille);

void kf_flip_any_bit(kf_random *random, kf_bit_grid *grid);

// `family` is an index into kf_families. The second has the puzzle's answer too.
kf_bit_puzzle kf_draw_bits(kf_random *random, int family, int key_size, int lock_size);
kf_packed kf_draw_packed(kf_random *random, int family, int key_size, int lock_size);

#endif
