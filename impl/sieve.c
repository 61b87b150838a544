// Test every placement of a turn at once, one lock cell at a time.
//
// sieve.h holds the idea; these are its primitives in portable C.
// O(4 · probes · N) word operations, with about fifteen probes.
#include "sieve.h"

static int pack(const kf_grid *grid, uint32_t rows[SIDE]) {
    uint64_t sums = 0; // of every eighth cell, a byte each
    for (int row = 0; row < SIDE; row++) {
        const uint8_t *cells = grid->cell[row];
        rows[row] = row_bits(grid, row);
        sums += load_cells(cells, 8) + load_cells(cells + 8, 8) + load_cells(cells + 16, 4);
    }
    sums = (sums + (sums >> 8)) & 0x00ff00ff00ff00ffU;
    return (int)((sums * 0x0001000100010001U) >> 48);
}

static void pack_turned(const kf_grid *grid, uint32_t rows[SIDE]) {
    turned_row_bits(grid, rows);
}

static void sift(matrix *live, const uint32_t *rows, int right, uint32_t invert) {
    for (int row = 0; row < SIDE; row++) {
        live->row[row] &= slid(rows[row], right) ^ invert;
    }
}

static uint32_t occupied(const matrix *bits) {
    uint32_t rows = 0;
    for (int row = 0; row < SIDE; row++) {
        rows |= bits->row[row] ? 1U << row : 0;
    }
    return rows;
}

static uint32_t misfits(const uint32_t *rows, int right, const matrix *window,
                        const matrix *holes) {
    uint32_t wrong = 0;
    for (int row = 0; row < SIDE; row++) {
        wrong |= (slid(rows[row], right) & window->row[row]) != holes->row[row] ? 1U << row : 0;
    }
    return wrong;
}

bool kf_sieve(const kf_grid *key, const kf_grid *lock) {
    return sieve(key, lock);
}
