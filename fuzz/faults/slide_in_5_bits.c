// Keeps each slide in a signed 5-bit field, which holds only -16 to 15.
#include "keyfit.h"
#include "parts.h"

static int through_5_bits(int slide) {
    return (int)(((unsigned)slide + 16) & 31) - 16;
}

static bool packed_fits(const rows *bumps, const rows *holes, int down, int right) {
    // Slip: slides run from -19 to 19.
    return fits(bumps, holes, through_5_bits(down), through_5_bits(right));
}

bool kf_slide_in_5_bits(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, packed_fits);
}
