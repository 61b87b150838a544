// After a partial match, slides down past the rows of holes that matched.
#include "keyfit.h"
#include "parts.h"

static bool skipping_fits(const rows *bumps, const rows *holes) {
    spot hole = first_hole(holes);
    for (int right = hole.column - bumps->size + 1; right <= hole.column; right++) {
        int down = hole.row - bumps->size + 1;
        while (down <= hole.row) {
            if (fits(bumps, holes, down, right)) {
                return true;
            }
            int row = hole.row;
            while (row_at(holes, row) && !misfits(bumps, holes, row, down, right)) {
                row++;
            }
            int matched = row - hole.row;
            down += matched > 1 ? matched : 1; // Slip: matches overlap where rows repeat.
        }
    }
    return false;
}

bool kf_skips_matched_rows(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, skipping_fits);
}
