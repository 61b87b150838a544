#include "puzzle/bit_grid.h"

#include <string.h>

kf_bit_grid kf_bits_equal_to(const kf_grid *grid, uint8_t cell) {
    kf_bit_grid bits = {.size = grid->size};
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            bits.row[row] |= (uint32_t)(grid->cell[row][column] == cell) << column;
        }
    }
    return bits;
}

kf_bit_puzzle kf_bits_of(const kf_puzzle *puzzle) {
    return (kf_bit_puzzle){kf_bits_equal_to(&puzzle->key, KF_BUMP),
                           kf_bits_equal_to(&puzzle->lock, KF_HOLE)};
}

// A table, with bit B of the index as byte B.
static const uint64_t *spread_bits(void) {
    static uint64_t spread[256];
    for (unsigned byte = 1; !spread[255]; byte++) {
        spread[byte] = spread[byte / 2] << 8 | byte % 2;
    }
    return spread;
}

void kf_write_cells(const kf_bit_grid *bits, uint8_t cell, kf_grid *grid) {
    const uint64_t *spread = spread_bits();
    int size = bits->size;
    uint32_t flip = cell == KF_BUMP ? 0 : kf_row_mask(size);
    grid->size = size;
    for (int row = 0; row < KF_MAX_SIZE; row++) {
        uint32_t bumps = row < size ? bits->row[row] ^ flip : 0;
        memcpy(&grid->cell[row][0], &spread[bumps & 0xff], 8); // little-endian
        memcpy(&grid->cell[row][8], &spread[bumps >> 8 & 0xff], 8);
        memcpy(&grid->cell[row][16], &spread[bumps >> 16], 4);
    }
}

kf_puzzle kf_cells_of(const kf_bit_puzzle *bits) {
    kf_puzzle puzzle;
    kf_write_cells(&bits->key, KF_BUMP, &puzzle.key);
    kf_write_cells(&bits->holes, KF_HOLE, &puzzle.lock);
    return puzzle;
}

// Swaps each pair of neighbouring fields of that width. `low` marks the lower field of each pair.
static uint32_t swap_fields(uint32_t bits, int width, uint32_t low) {
    return (bits >> width & low) | (bits & low) << width;
}

kf_bit_grid kf_bits_mirrored(const kf_bit_grid *grid) {
    kf_bit_grid mirrored = {.size = grid->size};
    int spare = 32 - grid->size;
    for (int row = 0; row < KF_MAX_SIZE; row++) {
        uint32_t bits = swap_fields(grid->row[row], 16, 0x0000ffff);
        bits = swap_fields(bits, 8, 0x00ff00ff);
        bits = swap_fields(bits, 4, 0x0f0f0f0f);
        bits = swap_fields(bits, 2, 0x33333333);
        mirrored.row[row] = swap_fields(bits, 1, 0x55555555) >> spare;
    }
    return mirrored;
}

static kf_bit_grid upside_down(const kf_bit_grid *grid) {
    kf_bit_grid flipped = {.size = grid->size};
    for (int row = 0; row < grid->size; row++) {
        flipped.row[row] = grid->row[grid->size - 1 - row];
    }
    return flipped;
}

// Cuts a 32×32 matrix into squares of twice that width, and in each swaps the top right quarter
// with the bottom left.
static inline void swap_quarters(uint32_t rows[32], int width, uint32_t low) {
    for (int top = 0; top < 32; top += 2 * width) {
        for (int row = top; row < top + width; row++) {
            uint32_t differing = (rows[row] >> width ^ rows[row + width]) & low;
            rows[row] ^= differing << width;
            rows[row + width] ^= differing;
        }
    }
}

static kf_bit_grid transposed(const kf_bit_grid *grid) {
    uint32_t rows[32] = {0};
    memcpy(rows, grid->row, sizeof grid->row);
    swap_quarters(rows, 16, 0x0000ffff);
    swap_quarters(rows, 8, 0x00ff00ff);
    swap_quarters(rows, 4, 0x0f0f0f0f);
    swap_quarters(rows, 2, 0x33333333);
    swap_quarters(rows, 1, 0x55555555);
    kf_bit_grid result = {.size = grid->size};
    memcpy(result.row, rows, sizeof result.row);
    return result;
}

kf_bit_grid kf_bits_turned(const kf_bit_grid *grid, int turns) {
    turns &= 3;
    kf_bit_grid turned = turns % 2 ? transposed(grid) : *grid;
    if (turns == 1 || turns == 2) {
        turned = kf_bits_mirrored(&turned);
    }
    return turns >= 2 ? upside_down(&turned) : turned;
}

kf_bit_grid kf_bits_placed(const kf_bit_grid *key, int lock_size, kf_placement placement) {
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

// Bit B of each byte holds the Bth eighth of the cells, so that both loops become vector code.
static void pack_cells(const uint8_t *restrict cells, uint8_t *restrict bytes) {
    for (int bit = 0; bit < 8; bit++, cells += KF_PACKED_GRID_BYTES) {
        for (int i = 0; i < KF_PACKED_GRID_BYTES; i++) {
            bytes[i] |= (uint8_t)(cells[i] << bit);
        }
    }
}

static void unpack_cells(const uint8_t *restrict bytes, uint8_t *restrict cells) {
#pragma GCC unroll 8
    for (int bit = 0; bit < 8; bit++, cells += KF_PACKED_GRID_BYTES) {
        for (int i = 0; i < KF_PACKED_GRID_BYTES; i++) {
            cells[i] = bytes[i] >> bit & 1;
        }
    }
}

kf_packed kf_pack(const kf_puzzle *puzzle, bool opens) {
    kf_packed packed = {.key_size = (uint8_t)puzzle->key.size,
                        .lock_size = (uint8_t)puzzle->lock.size,
                        .opens = opens};
    pack_cells((const uint8_t *)puzzle->key.cell, packed.key);
    pack_cells((const uint8_t *)puzzle->lock.cell, packed.lock);
    return packed;
}

void kf_unpack(const kf_packed *packed, kf_grid *key, kf_grid *lock) {
    key->size = packed->key_size;
    unpack_cells(packed->key, (uint8_t *)key->cell);
    lock->size = packed->lock_size;
    unpack_cells(packed->lock, (uint8_t *)lock->cell);
}
