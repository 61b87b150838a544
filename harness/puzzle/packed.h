// A puzzle with its answer, at a bit for each cell, so that many hardly touch the caches.
#ifndef KF_PACKED_H
#define KF_PACKED_H

#include "puzzle/grid.h"
#include "puzzle/random.h"

enum { KF_PACKED_GRID_BYTES = KF_MAX_SIZE * KF_MAX_SIZE / 8 };
typedef struct {
    uint8_t key[KF_PACKED_GRID_BYTES], lock[KF_PACKED_GRID_BYTES];
    uint8_t key_size, lock_size;
    bool opens;
} kf_packed;

kf_packed kf_pack(const kf_puzzle *puzzle, bool opens);
void kf_unpack(const kf_packed *packed, kf_grid *key, kf_grid *lock);

// As kf_sample_puzzle.
kf_packed kf_sample_packed(kf_random *random, int family, int key_size, int lock_size);

#endif
