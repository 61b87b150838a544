// Slides the key along one flat board, so bumps off the right edge reach the left.
#include "keyfit.h"
#include "parts.h"

static bool flat_fits(const rows *bumps, const rows *holes, int down, int right) {
    for (int row = 0; row < holes->size; row++) {
        uint32_t bits = slid(row_at(bumps, row - down), right);
        // Slip: rows are 20 bits apart, with no gutter to take what overflows from the row above.
        if (row > 0 && right > 0) {
            bits |= row_at(bumps, row - down - 1) >> (KF_MAX_SIZE - right);
        }
        if ((bits & low_bits(holes->size)) != holes->row[row]) {
            return false;
        }
    }
    return true;
}

bool kf_rows_wrap_round(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, flat_fits);
}
