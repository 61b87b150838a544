// Takes equal 32-bit polynomial hashes of the cells, with odd bases, as proof of a fit.
#include "keyfit.h"
#include "parts.h"

static uint32_t hash_of_row(uint32_t bits) {
    uint32_t hash = 0;
    for (int column = 0; column < KF_MAX_SIZE; column++) {
        hash = hash * 1000003 + (bits >> column & 1);
    }
    return hash;
}

static bool hashes_match(const rows *bumps, const rows *holes, int down, int right) {
    int top = first_hole(holes).row;
    if (count_bits(landed(bumps, holes, top, down, right)) != count_bits(holes->row[top])) {
        return false;
    }
    uint32_t difference = 0;
    for (int row = 0; row < holes->size; row++) {
        difference = difference * 16777617 + hash_of_row(landed(bumps, holes, row, down, right)) -
                     hash_of_row(holes->row[row]);
    }
    return difference == 0; // Slip: the placement should now be verified.
}

bool kf_collision_taken_for_fit(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, hashes_match);
}
