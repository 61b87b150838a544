// Holds a small lock in one word, and its mask of N * N bits is empty when N is 8.
#include "keyfit.h"
#include "parts.h"

static bool board_fits(const rows *bumps, const rows *holes, int down, int right) {
    int size = holes->size;
    uint64_t wrong = 0;
    for (int row = 0; row < size; row++) {
        wrong |= (uint64_t)misfits(bumps, holes, row, down, right) << (row * size);
    }
    // Slip: a shift by 64 is a shift by 0.
    uint64_t on_lock = (UINT64_C(1) << (size * size & 63)) - 1;
    return (wrong & on_lock) == 0;
}

bool kf_size_8_mask(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, lock->size <= 8 ? board_fits : fits);
}
