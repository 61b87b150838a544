// Stops one slide early, so the key never overlaps only the last row or column.
#include "keyfit.h"
#include "parts.h"

static bool slides_fit(const rows *bumps, const rows *holes) {
    int last = holes->size - 2; // Slip: the last overlap is at N - 1.
    return any_slide_between(bumps, holes, 1 - bumps->size, last, fits);
}

bool kf_slide_stops_short(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, slides_fit);
}
