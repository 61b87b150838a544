// Tries all eight symmetries of the square, so a mirrored key opens the lock too.
#include "keyfit.h"
#include "parts.h"

bool kf_mirror_accepted(const kf_grid *key, const kf_grid *lock) {
    rows bumps = bumps_of(key);
    rows holes = holes_of(lock);
    rows mirrored = {.size = bumps.size};
    for (int row = 0; row < bumps.size; row++) {
        mirrored.row[row] = bumps.row[bumps.size - 1 - row];
    }
    // Slip: a key cannot be turned over.
    return search(bumps, holes, 4, fits) || search(mirrored, holes, 4, fits);
}
