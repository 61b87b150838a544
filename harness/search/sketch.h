// A puzzle together with the placement that it was built around.
#ifndef KF_SKETCH_H
#define KF_SKETCH_H

#include "puzzle/placement.h"
#include "puzzle/random.h"

typedef struct {
    kf_puzzle puzzle;
    kf_placement placement;
} kf_sketch;

// Lock cells from `top` and `left` up to, and not including, `bottom` and `right`.
typedef struct {
    int top, left, bottom, right;
} kf_area;

// The part of the lock that the placed key covers. It may be empty.
kf_area kf_overlap(const kf_sketch *sketch);

// The same part, in the turned key's cells.
kf_area kf_overlap_on_key(const kf_sketch *sketch);

// The bounding box of the holes. If there are none, it is empty and its `bottom` is 0.
kf_area kf_box_of_holes(const kf_grid *lock);

// The same, or the overlap if there are none.
kf_area kf_hole_box(const kf_sketch *sketch);

// Cuts the lock again, so that the placement opens it.
void kf_recut(kf_sketch *sketch);

// Flips random cells of the area until it holds `count` bumps.
void kf_force_count(kf_random *random, kf_grid *grid, kf_area area, int count);

#endif
