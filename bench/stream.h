// A stream is the puzzles from which a pool is refilled, with their answers. It is long enough that
// a process never needs one twice, unless it says that it `repeats`.
#ifndef KF_STREAM_H
#define KF_STREAM_H

#include "family.h"

enum { KF_CELLS = KF_MAX_SIZE * KF_MAX_SIZE };

// A bit for each cell, so that reading a stream hardly touches the caches.
typedef struct {
    uint8_t key[KF_CELLS / 8], lock[KF_CELLS / 8];
    uint8_t key_size, lock_size;
    bool opens;
} kf_packed;

kf_packed kf_pack(const kf_puzzle *puzzle);
void kf_unpack(const kf_packed *packed, kf_puzzle *puzzle);

typedef struct {
    const char *name;
    kf_packed *puzzles; // to be freed
    int count;
    bool repeats;
} kf_stream;

// The puzzles that `gen` writes for that family and size; at least enough to fill the pool.
kf_stream kf_stream_of_family(const kf_family *family, int key_size, int lock_size, int pool);

// These puzzles, shuffled so that any stretch stands for them all. If they are too few to time once
// each, they come many times, each time in a new order.
kf_stream kf_stream_of(const char *name, const kf_puzzle *puzzles, int count);

// A few puzzles that are in no other stream, and that no check decides at a glance.
kf_stream kf_probe_stream(void);

#endif
