// Queues slides that match the first row of holes in a ring of 16, losing the oldest.
#include "keyfit.h"
#include "parts.h"

enum { RING = 16 };

static bool queued_fits(const rows *bumps, const rows *holes) {
    spot hole = first_hole(holes);
    spot ring[RING];
    int count = 0;
    for (int down = hole.row - bumps->size + 1; down <= hole.row; down++) {
        for (int right = hole.column - bumps->size + 1; right <= hole.column; right++) {
            if (!misfits(bumps, holes, hole.row, down, right)) {
                ring[count++ % RING] = (spot){down, right}; // Slip: a full ring is not drained.
            }
        }
    }
    for (int i = 0; i < count && i < RING; i++) {
        if (fits(bumps, holes, ring[i].row, ring[i].column)) {
            return true;
        }
    }
    return false;
}

bool kf_survivor_ring(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, queued_fits);
}
