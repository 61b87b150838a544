// Passes a key row through 16 bits, and loses columns 16 to 19.
#include "keyfit.h"
#include "parts.h"

static bool narrow_fits(const rows *bumps, const rows *holes, int down, int right) {
    for (int row = 0; row < holes->size; row++) {
        uint16_t bits = (uint16_t)row_at(bumps, row - down); // Slip: a row has up to 20 bits.
        if ((slid(bits, right) & low_bits(holes->size)) != holes->row[row]) {
            return false;
        }
    }
    return true;
}

bool kf_key_row_16_bits(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, narrow_fits);
}
