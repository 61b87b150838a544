#include "stream.h"

#include "oracle.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

// The usual length is far more than a branch predictor can learn from one process to the next.
enum { USUAL_LENGTH = 7168, SHORTEST = 512 };

static void pack_cells(const kf_grid *grid, uint8_t bits[KF_CELLS / 8]) {
    for (int i = 0; i < KF_CELLS / 8; i++) {
        uint64_t eight;
        memcpy(&eight, (const uint8_t *)grid->cell + 8 * i, sizeof eight);
        bits[i] = (uint8_t)(eight * 0x0102040810204080U >> 56); // bit b from byte b
    }
}

static void unpack_cells(const uint8_t bits[KF_CELLS / 8], kf_grid *grid) {
    static uint64_t spread[256];
    for (unsigned byte = 1; !spread[255]; byte++) {
        spread[byte] = spread[byte / 2] << 8 | byte % 2;
    }
    for (int i = 0; i < KF_CELLS / 8; i++) {
        memcpy((uint8_t *)grid->cell + 8 * i, &spread[bits[i]], sizeof *spread);
    }
}

kf_packed kf_pack(const kf_puzzle *puzzle) {
    kf_packed packed = {.key_size = (uint8_t)puzzle->key.size,
                        .lock_size = (uint8_t)puzzle->lock.size,
                        .opens = kf_quick_answer(puzzle)};
    pack_cells(&puzzle->key, packed.key);
    pack_cells(&puzzle->lock, packed.lock);
    return packed;
}

void kf_unpack(const kf_packed *packed, kf_puzzle *puzzle) {
    puzzle->key.size = packed->key_size;
    unpack_cells(packed->key, &puzzle->key);
    puzzle->lock.size = packed->lock_size;
    unpack_cells(packed->lock, &puzzle->lock);
}

// Copies each puzzle's first appearance to `firsts`, and returns their number.
static int drop_repeats(const kf_stream *stream, kf_packed *firsts) {
    size_t slots = 2 * (size_t)stream->count;
    int *seen = kf_allocate(slots, sizeof *seen); // indexes into `firsts`, plus 1
    int count = 0;
    for (const kf_packed *next = stream->puzzles; next < stream->puzzles + stream->count; next++) {
        size_t slot = kf_hash(KF_HASH_START, next, sizeof *next) % slots;
        while (seen[slot] && memcmp(&firsts[seen[slot] - 1], next, sizeof *next) != 0) {
            slot = (slot + 1) % slots;
        }
        if (!seen[slot]) {
            firsts[count++] = *next;
            seen[slot] = count;
        }
    }
    free(seen);
    return count;
}

// Dropping repeats would change a family's mix, unless all its puzzles are `equally_likely`. One
// repeat in a hundred can move a time by no more than that.
static void deal_with_repeats(kf_stream *stream, bool equally_likely) {
    kf_packed *firsts = kf_allocate((size_t)stream->count, sizeof *firsts);
    int distinct = drop_repeats(stream, firsts);
    if (equally_likely && distinct >= SHORTEST) {
        memcpy(stream->puzzles, firsts, (size_t)distinct * sizeof *firsts);
        stream->count = distinct;
    }
    stream->repeats = distinct < 0.99 * stream->count;
    free(firsts);
}

static kf_stream drawn_from(const kf_family *family, int key_size, int lock_size, int count,
                            uint64_t seed) {
    kf_stream stream = {.name = family->name, .count = count};
    stream.puzzles = kf_allocate((size_t)stream.count, sizeof *stream.puzzles);
    kf_random random = {seed};
    for (int i = 0; i < stream.count; i++) {
        kf_puzzle puzzle = family->draw(&random, key_size, lock_size);
        stream.puzzles[i] = kf_pack(&puzzle);
    }
    deal_with_repeats(&stream, family->equally_likely);
    return stream;
}

kf_stream kf_stream_of_family(const kf_family *family, int key_size, int lock_size, int pool) {
    return drawn_from(family, key_size, lock_size, kf_max(USUAL_LENGTH, pool), 1);
}

kf_stream kf_stream_of(const char *name, const kf_puzzle *puzzles, int count) {
    bool many_times = count > 1 && count < SHORTEST;
    kf_stream stream = {.name = name, .count = many_times ? USUAL_LENGTH / count * count : count};
    stream.puzzles = kf_allocate((size_t)stream.count, sizeof *stream.puzzles);
    kf_random random = {1};
    for (int i = 0; i < stream.count; i++) {
        kf_packed next = i < count ? kf_pack(&puzzles[i]) : stream.puzzles[i - count];
        int other = i - kf_below(&random, i % count + 1);
        stream.puzzles[i] = stream.puzzles[other];
        stream.puzzles[other] = next;
    }
    deal_with_repeats(&stream, false);
    stream.repeats |= count == 1;
    return stream;
}

kf_stream kf_probe_stream(void) {
    return drawn_from(&kf_families[kf_family_named("near_miss")], KF_MAX_SIZE, KF_MAX_SIZE, 64, 2);
}
