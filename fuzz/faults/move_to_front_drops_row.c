// Moves a row that fails late to the front, over the row that was there.
#include "keyfit.h"
#include "parts.h"

static bool reordering_fits(const rows *bumps, const rows *holes) {
    spot hole = first_hole(holes);
    int order[KF_MAX_SIZE];
    for (int i = 0; i < KF_MAX_SIZE; i++) {
        order[i] = i;
    }
    for (int down = hole.row - bumps->size + 1; down <= hole.row; down++) {
        for (int right = hole.column - bumps->size + 1; right <= hole.column; right++) {
            if (misfits(bumps, holes, hole.row, down, right)) {
                continue;
            }
            int i = 0;
            while (i < holes->size && !misfits(bumps, holes, order[i], down, right)) {
                i++;
            }
            if (i == holes->size) {
                return true;
            }
            if (i >= 16) {
                order[0] = order[i]; // Slip: this should be a swap.
            }
        }
    }
    return false;
}

bool kf_move_to_front_drops_row(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, reordering_fits);
}
