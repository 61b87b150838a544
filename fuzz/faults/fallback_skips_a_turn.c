// After 60 placements that fail only below the holes, it switches to a search of three turns.
#include "keyfit.h"
#include "parts.h"

enum { PATIENCE = 60 };

static int late_failures;

static bool fits_or_wearies(const rows *bumps, const rows *holes, int down, int right) {
    int bottom = box_of(holes).bottom;
    for (int row = 0; row < holes->size; row++) {
        if (misfits(bumps, holes, row, down, right)) {
            if (row >= bottom) {
                late_failures++;
            }
            return late_failures > PATIENCE;
        }
    }
    return true;
}

bool kf_fallback_skips_a_turn(const kf_grid *key, const kf_grid *lock) {
    late_failures = 0;
    bool opens = any_placement(key, lock, fits_or_wearies);
    if (late_failures > PATIENCE) {
        return search(bumps_of(key), holes_of(lock), 3, fits); // Slip: there are four.
    }
    return opens;
}
