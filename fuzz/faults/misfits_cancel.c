// Folds rows onto eight lanes with XOR, so equal misfits eight rows apart cancel.
#include "keyfit.h"
#include "parts.h"

enum { LANES = 8 };

static bool lanes_fit(const rows *bumps, const rows *holes, int down, int right) {
    for (int lane = 0; lane < LANES; lane++) {
        uint32_t wrong = 0;
        for (int row = lane; row < holes->size; row += LANES) {
            wrong ^= misfits(bumps, holes, row, down, right); // Slip: this must be OR.
        }
        if (wrong) {
            return false;
        }
    }
    return true;
}

bool kf_misfits_cancel(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, lanes_fit);
}
