// Counts holes in a byte, so a lock with exactly 256 seems to have none.
#include "keyfit.h"
#include "parts.h"

bool kf_hole_count_8_bits(const kf_grid *key, const kf_grid *lock) {
    rows holes = holes_of(lock);
    uint8_t count = (uint8_t)count_of(&holes); // Slip: there may be 400.
    return count == 0 || search(bumps_of(key), holes, 4, fits);
}
