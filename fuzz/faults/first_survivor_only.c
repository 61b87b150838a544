// Filters slides on the rows that have holes, and verifies only the first left.
#include "keyfit.h"
#include "parts.h"

static bool survives(const rows *bumps, const rows *holes, int down, int right) {
    for (int row = 0; row < holes->size; row++) {
        if (holes->row[row] && misfits(bumps, holes, row, down, right)) {
            return false;
        }
    }
    return true;
}

static bool survivor_fits(const rows *bumps, const rows *holes) {
    spot hole = first_hole(holes);
    for (int down = hole.row - bumps->size + 1; down <= hole.row; down++) {
        for (int right = hole.column - bumps->size + 1; right <= hole.column; right++) {
            if (survives(bumps, holes, down, right)) {
                return fits(bumps, holes, down, right); // Slip: a later survivor may fit.
            }
        }
    }
    return false;
}

bool kf_first_survivor_only(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, survivor_fits);
}
