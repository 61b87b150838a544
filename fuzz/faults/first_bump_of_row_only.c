// Tries only the first bump of each key row in the first hole.
#include "keyfit.h"
#include "parts.h"

static bool row_starts_fit(const rows *bumps, const rows *holes) {
    spot hole = first_hole(holes);
    for (int row = 0; row < bumps->size; row++) {
        if (bumps->row[row] == 0) {
            continue;
        }
        int column = first_column(bumps->row[row]); // Slip: earlier bumps may hang off the lock.
        if (fits(bumps, holes, hole.row - row, hole.column - column)) {
            return true;
        }
    }
    return false;
}

bool kf_first_bump_of_row_only(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, row_starts_fit);
}
