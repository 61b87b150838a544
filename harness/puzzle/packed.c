#include "puzzle/packed.h"

#include "puzzle/family.h"
#include "puzzle/oracle.h"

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

kf_packed kf_sample_packed(kf_random *random, int family, int key_size, int lock_size) {
    kf_bit_puzzle bits = kf_families[family].draw(random, key_size, lock_size);
    kf_puzzle puzzle = kf_cells_of(&bits);
    return kf_pack(&puzzle, kf_families[family].always_opens || kf_quick_answer(&bits));
}
