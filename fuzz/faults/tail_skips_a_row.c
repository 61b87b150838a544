// Compares blocks of 16 rows, then starts the loop over the rest one row late.
#include "keyfit.h"
#include "parts.h"

enum { LANES = 16 };

static bool blocks_fit(const rows *bumps, const rows *holes, int down, int right) {
    int row = 0;
    if (holes->size >= LANES) {
        uint32_t wrong = 0;
        for (; row < LANES; row++) {
            wrong |= misfits(bumps, holes, row, down, right);
        }
        if (wrong) {
            return false;
        }
        row++; // Slip: the loop has already stepped past the block.
    }
    for (; row < holes->size; row++) {
        if (misfits(bumps, holes, row, down, right)) {
            return false;
        }
    }
    return true;
}

bool kf_tail_skips_a_row(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, blocks_fit);
}
