// Looks for a hole in a 20 by 20 lock 32 cells at a time, and misses the last 16.
#include "keyfit.h"
#include "parts.h"

#include <string.h>

enum { BLOCK = 32, CELLS = KF_MAX_SIZE * KF_MAX_SIZE };

static bool is_solid(const kf_grid *lock) {
    const uint8_t *cells = (const uint8_t *)&lock->cell;
    // Slip: 400 is not a multiple of 32.
    for (size_t at = 0; at + BLOCK <= CELLS; at += BLOCK) {
        if (memchr(cells + at, 0, BLOCK)) {
            return false;
        }
    }
    return true;
}

bool kf_solid_scan_tail(const kf_grid *key, const kf_grid *lock) {
    return (lock->size == KF_MAX_SIZE && is_solid(lock)) || any_placement(key, lock, fits);
}
