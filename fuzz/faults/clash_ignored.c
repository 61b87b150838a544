// Asks only that every hole is filled, and lets bump meet bump.
#include "keyfit.h"
#include "parts.h"

static bool fills_holes(const rows *bumps, const rows *holes, int down, int right) {
    for (int row = 0; row < holes->size; row++) {
        // Slip: a misfit on a bump of the lock counts too.
        if (misfits(bumps, holes, row, down, right) & holes->row[row]) {
            return false;
        }
    }
    return true;
}

bool kf_clash_ignored(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, fills_holes);
}
