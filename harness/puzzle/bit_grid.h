// Grids as a word for each row, for making puzzles by the million. Like the reference, this shares
// no code with any implementation.
#ifndef KF_BIT_GRID_H
#define KF_BIT_GRID_H

#include "puzzle/placement.h"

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
    return (UINT32_C(1) << size) - 1;
}

// A bit for each cell that holds `cell`.
kf_bit_grid kf_bits_equal_to(const kf_grid *grid, uint8_t cell);

kf_bit_puzzle kf_bits_of(const kf_puzzle *puzzle);
kf_puzzle kf_cells_of(const kf_bit_puzzle *bits);

// One grid of that: the set bits become `cell`, and the others inside the size its opposite.
void kf_write_cells(const kf_bit_grid *bits, uint8_t cell, kf_grid *grid);

// As their namesakes in grid.h and placement.h.
kf_bit_grid kf_bits_mirrored(const kf_bit_grid *grid);
kf_bit_grid kf_bits_turned(const kf_bit_grid *grid, int turns);
kf_bit_grid kf_bits_placed(const kf_bit_grid *key, int lock_size, kf_placement placement);

// A puzzle with its answer, at a bit for each cell, so that many hardly touch the caches.
enum { KF_PACKED_GRID_BYTES = KF_MAX_SIZE * KF_MAX_SIZE / 8 };
typedef struct {
    uint8_t key[KF_PACKED_GRID_BYTES], lock[KF_PACKED_GRID_BYTES];
    uint8_t key_size, lock_size;
    bool opens;
} kf_packed;

kf_packed kf_pack(const kf_puzzle *puzzle, bool opens);
void kf_unpack(const kf_packed *packed, kf_grid *key, kf_grid *lock);

#endif
