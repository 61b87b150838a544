// Compares only the holes' bounding box, so a clash outside it goes unseen.
#include "keyfit.h"
#include "parts.h"

static bool fits_in_box(const rows *bumps, const rows *holes) {
    box bounds = box_of(holes);
    uint32_t columns = low_bits(bounds.right) & ~low_bits(bounds.left);
    for (int down = bounds.bottom - bumps->size; down <= bounds.top; down++) {
        for (int right = bounds.right - bumps->size; right <= bounds.left; right++) {
            uint32_t wrong = 0;
            // Slip: the rest of the lock must be free of bumps too.
            for (int row = bounds.top; row < bounds.bottom && !wrong; row++) {
                wrong = misfits(bumps, holes, row, down, right) & columns;
            }
            if (!wrong) {
                return true;
            }
        }
    }
    return false;
}

bool kf_clash_outside_box(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, fits_in_box);
}
