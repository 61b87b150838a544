// Slides the key up and left inside its own frame, which crops it for good.
#include "keyfit.h"
#include "parts.h"

static bool slides_fit(const rows *bumps, const rows *holes) {
    for (int step = 0; step < bumps->size; step++) {
        rows moved = {.size = bumps->size};
        for (int row = 0; row < bumps->size; row++) {
            moved.row[row] = row_at(bumps, row + step) >> step;
        }
        // Slip: sliding back does not restore the bumps that fell off the frame.
        if (turn_fits(&moved, holes)) {
            return true;
        }
    }
    return false;
}

bool kf_slide_crops_key(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, slides_fit);
}
