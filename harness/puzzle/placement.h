// Laying a key on a lock.
#ifndef KF_PLACEMENT_H
#define KF_PLACEMENT_H

#include "puzzle/grid.h"

// The key is turned clockwise `turn` times; then its top left cell goes on lock[down][right].
typedef struct {
    int turn, down, right;
} kf_placement;

// The key's bumps as the lock sees them: a grid of the lock's size.
kf_grid kf_placed(const kf_grid *key, int lock_size, kf_placement placement);

// A solid lock with a hole under each of the key's bumps, so that the placement opens it.
kf_grid kf_cut(const kf_grid *key, int lock_size, kf_placement placement);

// Holes left empty plus bumps that meet. The placement opens the lock when there are none.
int kf_misfits(const kf_puzzle *puzzle, kf_placement placement);

// The placement with the fewest misfits; among those, the one that fills the most holes, and then
// the one that moves the key least.
kf_placement kf_closest(const kf_puzzle *puzzle);

#endif
