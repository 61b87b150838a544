// Slides two rows in one word, and bumps pushed out of one lane enter the other.
#include "keyfit.h"
#include "parts.h"

// Row r is in bits 0 to 31, and row r + 1 in bits 32 to 63.
static uint64_t pair_at(const rows *set, int row) {
    return row_at(set, row) | (uint64_t)row_at(set, row + 1) << 32;
}

static bool pairs_fit(const rows *bumps, const rows *holes, int down, int right) {
    uint64_t lane = low_bits(holes->size);
    for (int row = 0; row < holes->size; row += 2) {
        uint64_t on_lock = row + 1 < holes->size ? lane | lane << 32 : lane;
        uint64_t pair = pair_at(bumps, row - down);
        // Slip: 12 spare bits between the rows do not absorb a slide of up to 19.
        pair = right >= 0 ? pair << right : pair >> -right;
        if ((pair & on_lock) != pair_at(holes, row)) {
            return false;
        }
    }
    return true;
}

bool kf_lanes_bleed(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, pairs_fit);
}
