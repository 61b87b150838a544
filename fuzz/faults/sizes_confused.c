// Runs over M rows of the lock where it should run over N.
#include "keyfit.h"
#include "parts.h"

static bool rows_fit(const rows *bumps, const rows *holes, int down, int right) {
    // Slip: this is the key's size.
    for (int row = 0; row < bumps->size; row++) {
        if (misfits(bumps, holes, row, down, right)) {
            return false;
        }
    }
    return true;
}

bool kf_sizes_confused(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, rows_fit);
}
