// Grids as a word for each row, for making puzzles by the million. Like the reference, this shares
// no code with any implementation. Turns and placements are as in grid.h and placement.h.
#ifndef KF_BIT_GRID_H
#define KF_BIT_GRID_H

#include "puzzle/placement.h"

#include <string.h>

// Bit C of row R is the cell at [R][C]. Bits and rows outside the size are 0.
typedef struct {
    int size;
    uint32_t row[KF_MAX_SIZE];
} kf_bit_grid;

// The key's bumps and the lock's holes. A placement opens the lock if it makes the two equal.
typedef struct {
    kf_bit_grid key, holes;
} kf_bit_puzzle;

// The bits that a row of that size has.
static inline uint32_t kf_row_mask(int size) {
    return (UINT32_C(1) << (unsigned)size) - 1;
}

// A bit for each cell that holds `cell`.
static inline kf_bit_grid kf_bits_equal_to(const kf_grid *grid, uint8_t cell) {
    kf_bit_grid bits = {.size = grid->size};
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            bits.row[row] |= (uint32_t)(grid->cell[row][column] == cell) << column;
        }
    }
    return bits;
}

static inline kf_bit_puzzle kf_bits_of(const kf_puzzle *puzzle) {
    return (kf_bit_puzzle){kf_bits_equal_to(&puzzle->key, KF_BUMP),
                           kf_bits_equal_to(&puzzle->lock, KF_HOLE)};
}

// Bit B, of the lowest seven, becomes byte B.
static inline uint64_t kf_spread_bits(uint32_t bits) {
    return (bits & 0x7f) * UINT64_C(0x0000040810204081) & UINT64_C(0x0001010101010101);
}

// The set bits become `cell`, and the others inside the size its opposite.
static inline void kf_write_cells(const kf_bit_grid *bits, uint8_t cell, kf_grid *grid) {
    int size = bits->size;
    uint32_t flip = cell == KF_BUMP ? 0 : kf_row_mask(size);
    grid->size = size;
    for (int row = 0; row < KF_MAX_SIZE; row++) {
        uint32_t bumps = row < size ? bits->row[row] ^ flip : 0;
        uint64_t cells[] = {kf_spread_bits(bumps), kf_spread_bits(bumps >> 7),
                            kf_spread_bits(bumps >> 14)};
        memcpy(&grid->cell[row][0], &cells[0], 8); // little-endian
        memcpy(&grid->cell[row][7], &cells[1], 8);
        memcpy(&grid->cell[row][14], &cells[2], 6);
    }
}

static inline kf_puzzle kf_cells_of(const kf_bit_puzzle *bits) {
    kf_puzzle puzzle;
    kf_write_cells(&bits->key, KF_BUMP, &puzzle.key);
    kf_write_cells(&bits->holes, KF_HOLE, &puzzle.lock);
    return puzzle;
}

// Swaps each pair of neighbouring fields of that width. `low` marks the lower field of each pair.
static inline uint32_t kf_swap_fields(uint32_t bits, int width, uint32_t low) {
    return (bits >> width & low) | (bits & low) << width;
}

static inline kf_bit_grid kf_bits_mirrored(const kf_bit_grid *grid) {
    kf_bit_grid mirrored = {.size = grid->size};
    int spare = 32 - grid->size;
    for (int row = 0; row < KF_MAX_SIZE; row++) {
        uint32_t bits = kf_swap_fields(grid->row[row], 16, 0x0000ffff);
        bits = kf_swap_fields(bits, 8, 0x00ff00ff);
        bits = kf_swap_fields(bits, 4, 0x0f0f0f0f);
        bits = kf_swap_fields(bits, 2, 0x33333333);
        mirrored.row[row] = kf_swap_fields(bits, 1, 0x55555555) >> spare;
    }
    return mirrored;
}

static inline kf_bit_grid kf_bits_upside_down(const kf_bit_grid *grid) {
    kf_bit_grid flipped = {.size = grid->size};
    for (int row = 0; row < grid->size; row++) {
        flipped.row[row] = grid->row[grid->size - 1 - row];
    }
    return flipped;
}

// Cuts a 32×32 matrix into squares of twice that width, and in each swaps the top right quarter
// with the bottom left.
static inline void kf_swap_quarters(uint32_t rows[32], int width, uint32_t low) {
    for (int top = 0; top < 32; top += 2 * width) {
        for (int row = top; row < top + width; row++) {
            uint32_t differing = (rows[row] >> width ^ rows[row + width]) & low;
            rows[row] ^= differing << width;
            rows[row + width] ^= differing;
        }
    }
}

static inline kf_bit_grid kf_bits_transposed(const kf_bit_grid *grid) {
    uint32_t rows[32] = {0};
    memcpy(rows, grid->row, sizeof grid->row);
    kf_swap_quarters(rows, 16, 0x0000ffff);
    kf_swap_quarters(rows, 8, 0x00ff00ff);
    kf_swap_quarters(rows, 4, 0x0f0f0f0f);
    kf_swap_quarters(rows, 2, 0x33333333);
    kf_swap_quarters(rows, 1, 0x55555555);
    kf_bit_grid result = {.size = grid->size};
    memcpy(result.row, rows, sizeof result.row);
    return result;
}

static inline kf_bit_grid kf_bits_turned(const kf_bit_grid *grid, int turns) {
    turns &= 3;
    kf_bit_grid turned = turns % 2 ? kf_bits_transposed(grid) : *grid;
    if (turns == 1 || turns == 2) {
        turned = kf_bits_mirrored(&turned);
    }
    return turns >= 2 ? kf_bits_upside_down(&turned) : turned;
}

static inline kf_bit_grid kf_bits_placed(const kf_bit_grid *key, int lock_size,
                                         kf_placement placement) {
    kf_bit_grid turned = kf_bits_turned(key, placement.turn);
    kf_bit_grid placed = {.size = lock_size};
    int end = kf_min(lock_size, key->size + placement.down);
    for (int row = kf_max(0, placement.down); row < end; row++) {
        uint64_t bumps = turned.row[row - placement.down];
        placed.row[row] = (uint32_t)(bumps << (KF_MAX_SIZE + placement.right) >> KF_MAX_SIZE) &
                          kf_row_mask(lock_size);
    }
    return placed;
}

#endif
