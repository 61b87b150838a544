// Test every placement of a turn at once, one lock cell at a time.
//
// sieve.h holds the idea; these are its primitives in portable C.
// O(4 · probes · N) word operations, with about fifteen probes.
#include "sieve.h"

static int count(const kf_grid *grid) {
    return count_bumps(grid);
}

static void pack(const kf_grid *grid, uint32_t *to) {
    for (int row = 0; row < SIDE; row++) {
        to[row] = row_bits(grid, row);
    }
}

static void pack_turned(const kf_grid *grid, uint32_t *to) {
    turned_row_bits(grid, to);
}

static void sift(matrix *live, const uint32_t *key, int right, uint32_t invert) {
    for (int row = 0; row < SIDE; row++) {
        live->row[row] &= slid(key[row], right) ^ invert;
    }
}

static uint32_t occupied(const matrix *bits) {
    uint32_t rows = 0;
    for (int row = 0; row < SIDE; row++) {
        rows |= bits->row[row] ? 1U << row : 0;
    }
    return rows;
}

static uint32_t misfits(const uint32_t *key, int right, const matrix *window, const matrix *holes) {
    uint32_t wrong = 0;
    for (int row = 0; row < SIDE; row++) {
        wrong |= (slid(key[row], right) & window->row[row]) != holes->row[row] ? 1U << row : 0;
    }
    return wrong;
}

bool kf_sieve(const kf_grid *key, const kf_grid *lock) {
    return sieve(key, lock);
}
