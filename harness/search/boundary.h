// Random choices that favour boundary values, where a check is likeliest to slip.
#ifndef KF_BOUNDARY_H
#define KF_BOUNDARY_H

#include "puzzle/placement.h"
#include "puzzle/random.h"

// A turn and an offset, with the ends of the range and the flush positions favoured.
kf_placement kf_boundary_placement(kf_random *random, int key_size, int lock_size);

// From low to high, with both ends and the lane boundaries 7, 8, 15 and 16 favoured.
int kf_boundary_between(kf_random *random, int low, int high);

// A count at or beside a power of two, no more than `most`.
int kf_boundary_count(kf_random *random, int most);

// A cell whose row and column are chosen so.
uint8_t *kf_boundary_cell(kf_random *random, kf_grid *grid);

// Such a cell that many times in a hundred, and otherwise any.
uint8_t *kf_often_boundary_cell(kf_random *random, kf_grid *grid, int percent);

#endif
