// Rows as bit masks, in portable C: bit c of a row is the cell in column c.
#ifndef KF_BITS_H
#define KF_BITS_H

#include "keyfit.h"

#include <string.h>

enum { SIDE = KF_MAX_SIZE };

// An array of vectors stays in registers only if its loops are unrolled and its functions inlined.
// Clang does both unasked; gcc stops at 16 iterations, and at large functions.
#define KF_INLINE __attribute__((always_inline)) static inline
#define KF_UNROLLED _Pragma("GCC unroll 50")

static inline int lowest_bit(uint32_t bits) {
    return __builtin_ctz(bits);
}

static inline int highest_bit(uint32_t bits) {
    return 31 - __builtin_clz(bits);
}

// `count` cells as one number, the first in the lowest byte.
static inline uint64_t load_cells(const uint8_t *cells, size_t count) {
    uint64_t bytes = 0;
    memcpy(&bytes, cells, count);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bytes = __builtin_bswap64(bytes);
#endif
    return bytes;
}

// The multiplication adds eight shifted copies, which line the eight cells up in the top byte.
static inline uint32_t gather_cells(const uint8_t *cells, size_t count) {
    return (uint32_t)((load_cells(cells, count) * 0x0102040810204080U) >> 56);
}

static inline uint32_t row_bits(const kf_grid *grid, int row) {
    const uint8_t *cells = grid->cell[row];
    return gather_cells(cells, 8) | gather_cells(cells + 8, 8) << 8 |
           gather_cells(cells + 16, 4) << 16;
}

// No two bytes may add up to more than 255.
static inline int sum_of_bytes(uint64_t bytes) {
    uint64_t pairs = (bytes + (bytes >> 8)) & 0x00ff00ff00ff00ffU;
    return (int)((pairs * 0x0001000100010001U) >> 48);
}

static inline int count_bumps(const kf_grid *grid) {
    uint64_t sums = 0; // of every eighth cell, a byte each
    KF_UNROLLED for (int at = 0; at < SIDE * SIDE; at += 8) {
        sums += load_cells((const uint8_t *)grid->cell + at, 8);
    }
    return sum_of_bytes(sums);
}

// The rows of the grid after a quarter turn clockwise of its whole 20×20 frame. Doubling and adding
// eight rows of cells leaves eight bits of each column in a byte.
static inline void turned_row_bits(const kf_grid *grid, uint32_t turned[SIDE]) {
    uint8_t bytes[3][SIDE] = {0};
    for (int row = 0; row < SIDE; row++) {
        uint8_t *plane = bytes[(SIDE - 1 - row) / 8];
        for (int column = 0; column < SIDE; column++) {
            plane[column] = (uint8_t)(2 * plane[column] + grid->cell[row][column]);
        }
    }
    for (int column = 0; column < SIDE; column++) {
        turned[column] =
            bytes[0][column] | (uint32_t)bytes[1][column] << 8 | (uint32_t)bytes[2][column] << 16;
    }
}

static inline uint32_t mirrored_row(uint32_t bits) {
    bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    bits = (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(bits) >> (32 - SIDE);
}

// A half turn of the 20×20 frame.
static inline void half_turn(const uint32_t *restrict rows, uint32_t *restrict turned) {
    for (int row = 0; row < SIDE; row++) {
        turned[row] = mirrored_row(rows[SIDE - 1 - row]);
    }
}

// Moves the bits of a row `right` columns, or to the left if that is negative. Those that pass
// column 31 are lost, and no lock is that wide.
static inline uint32_t slid(uint32_t bits, int right) {
    return bits << (right > 0 ? right : 0) >> (right < 0 ? -right : 0);
}

#endif
