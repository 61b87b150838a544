// A stream is the puzzles from which the pool is refilled, with their answers. They are made as
// they are needed, in memory that keyfit-timer maps.
#ifndef KF_STREAM_H
#define KF_STREAM_H

#include "base/process.h"
#include "puzzle/bit_grid.h"
#include "puzzle/random.h"

enum { KF_LONG_RUN = 1 << 17 };

typedef struct {
    const char *name;
    kf_shared shared;
    kf_packed *puzzles;
    int count, room;
    int fresh; // how many come before puzzles begin to repeat

    // It is drawn from a family, or else it is `list_length` puzzles, shuffled anew for each pass.
    int family, key_size, lock_size;
    int list_length;
    kf_random random;
    uint32_t *fingerprints; // a hash table of the puzzles so far
    int repeated;
} kf_stream;

// A family's puzzles, and others of it to warm up on.
void kf_open_family(int family, int key_size, int lock_size, kf_stream *timed, kf_stream *warm_up);

// These puzzles; and to warm up on, the same with each key turned.
void kf_open_list(const char *name, const kf_puzzle *puzzles, int count, kf_stream *timed,
                  kf_stream *warm_up);

// Just these puzzles, in this order.
kf_stream kf_stream_of(const char *name, const kf_puzzle *puzzles, int count);

// Puzzles that are in no other stream, and that no check decides at a glance.
kf_stream kf_probe_stream(void);

// Makes the stream that long, or as long as it may be. After its end it starts again.
void kf_extend_stream(kf_stream *stream, int64_t count);

void kf_close_stream(kf_stream *stream);

#endif
