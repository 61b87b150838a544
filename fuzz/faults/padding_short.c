// Pads by one cell too few, so the key never lies wholly off a lock with no holes.
#include "keyfit.h"
#include "parts.h"

bool kf_padding_short(const kf_grid *key, const kf_grid *lock) {
    rows bumps = bumps_of(key);
    rows holes = holes_of(lock);
    int padding = lock->size - 1; // Slip: it takes N to clear the lock.
    for (int turn = 0; turn < 4; turn++) {
        // A window the size of the lock moves over the padded key.
        if (any_slide_between(&bumps, &holes, lock->size - key->size - padding, padding, fits)) {
            return true;
        }
        bumps = turned(&bumps);
    }
    return false;
}
