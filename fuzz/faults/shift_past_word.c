// Pads rows by M - 1 bits in a 32-bit word, so large locks lose their last columns.
#include "keyfit.h"
#include "parts.h"

static bool padded_fits(const rows *bumps, const rows *holes, int down, int right) {
    int padding = bumps->size - 1;
    uint64_t on_lock = (uint64_t)low_bits(holes->size) << padding;
    for (int row = 0; row < holes->size; row++) {
        uint64_t padded_key = (uint64_t)row_at(bumps, row - down) << (padding + right);
        uint64_t padded_lock = (uint64_t)holes->row[row] << padding;
        // Slip: a padded row has up to 39 bits.
        uint32_t wrong = (uint32_t)((padded_key ^ padded_lock) & on_lock);
        if (wrong) {
            return false;
        }
    }
    return true;
}

bool kf_shift_past_word(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, padded_fits);
}
