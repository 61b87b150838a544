// Stops comparing at the first row below the holes that the key leaves empty.
#include "keyfit.h"
#include "parts.h"

static bool fits_up_to_gap(const rows *bumps, const rows *holes) {
    box bounds = box_of(holes);
    for (int down = bounds.bottom - bumps->size; down <= bounds.top; down++) {
        for (int right = bounds.right - bumps->size; right <= bounds.left; right++) {
            uint32_t wrong = 0;
            for (int row = 0; row < holes->size && !wrong; row++) {
                if (row >= bounds.bottom && row_at(bumps, row - down) == 0) {
                    break; // Slip: more bumps may follow the gap.
                }
                wrong = misfits(bumps, holes, row, down, right);
            }
            if (!wrong) {
                return true;
            }
        }
    }
    return false;
}

bool kf_stops_at_gap(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, fits_up_to_gap);
}
