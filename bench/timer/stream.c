#include "bench/timer/stream.h"

#include "puzzle/family.h"
#include "puzzle/oracle.h"
#include "puzzle/source.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// Enough draws to meet nearly every puzzle of a family that has under SMALL_FAMILY.
enum { SMALL_FAMILY = 1 << 13, DRAWS_OF_A_SMALL_FAMILY = 1 << 15, FEWEST_TO_SPLIT = 512 };
enum { SLOTS = 4 * KF_LONG_RUN };

static kf_stream new_stream(const char *name, int room, uint64_t seed) {
    kf_stream stream = {.name = name, .room = room, .random = {seed}};
    stream.shared = kf_share_with_children((size_t)room * sizeof(kf_packed));
    stream.puzzles = stream.shared.memory;
    return stream;
}

// Notes the puzzle, and says whether it was noted before.
static bool has_met(kf_stream *stream, const kf_packed *puzzle) {
    if (!stream->fingerprints) {
        stream->fingerprints = kf_allocate(SLOTS, sizeof *stream->fingerprints);
    }
    uint64_t hash = XXH3_64bits(puzzle, sizeof *puzzle);
    uint32_t fingerprint = (uint32_t)(hash >> 32) | 1;
    size_t slot = hash % SLOTS;
    while (stream->fingerprints[slot] && stream->fingerprints[slot] != fingerprint) {
        slot = (slot + 1) % SLOTS;
    }
    bool met = stream->fingerprints[slot] != 0;
    stream->fingerprints[slot] = fingerprint;
    return met;
}

// One repeat in a hundred can move a time by no more than that.
static void append(kf_stream *stream, kf_packed puzzle) {
    stream->repeated += has_met(stream, &puzzle);
    stream->puzzles[stream->count++] = puzzle;
    if (100 * stream->repeated <= stream->count) {
        stream->fresh = stream->count;
    }
}

static void shuffle(kf_random *random, kf_packed *puzzles, int count) {
    for (int i = 1; i < count; i++) {
        int other = kf_below(random, i + 1);
        kf_packed moved = puzzles[i];
        puzzles[i] = puzzles[other];
        puzzles[other] = moved;
    }
}

// It has room for whole passes only. Shuffling lets any stretch stand for the whole list.
static kf_stream list_of(const char *name, kf_packed *puzzles, int count) {
    int passes = (KF_LONG_RUN + count - 1) / count;
    kf_stream stream = new_stream(name, passes * count, 1);
    stream.list_length = count;
    shuffle(&stream.random, puzzles, count);
    for (int i = 0; i < count; i++) {
        append(&stream, puzzles[i]);
    }
    return stream;
}

static kf_packed draw(kf_stream *stream) {
    return kf_draw_packed(&stream->random, stream->family, stream->key_size, stream->lock_size);
}

// A small family whose puzzles are equally likely can lose its repeats and keep its mix. An eighth
// of it is set aside for warming up, so that no timed puzzle has been met there.
static void open_small_family(kf_stream *timed, kf_stream *warm_up) {
    kf_stream drawn = *timed;
    kf_packed *distinct = kf_allocate(SMALL_FAMILY, sizeof *distinct);
    int count = 0;
    for (int i = 0; i < DRAWS_OF_A_SMALL_FAMILY && count < SMALL_FAMILY; i++) {
        distinct[count] = draw(&drawn);
        if (!has_met(&drawn, &distinct[count])) {
            count++;
        }
    }
    if (count >= FEWEST_TO_SPLIT && count < SMALL_FAMILY) {
        kf_close_stream(timed);
        kf_close_stream(warm_up);
        *warm_up = list_of(drawn.name, distinct, count / 8);
        *timed = list_of(drawn.name, distinct + count / 8, count - count / 8);
    }
    free(drawn.fingerprints);
    free(distinct);
}

static kf_stream family_stream(int family, int key_size, int lock_size, uint64_t seed) {
    kf_stream stream = new_stream(kf_families[family].name, KF_LONG_RUN, seed);
    stream.family = family;
    stream.key_size = key_size;
    stream.lock_size = lock_size;
    return stream;
}

void kf_open_family(int family, int key_size, int lock_size, kf_stream *timed, kf_stream *warm_up) {
    *timed = family_stream(family, key_size, lock_size, 1);
    *warm_up = family_stream(family, key_size, lock_size, 2);
    if (kf_families[family].equally_likely) {
        open_small_family(timed, warm_up);
    }
}

kf_stream kf_probe_stream(void) {
    return family_stream(kf_family_named("near_miss"), KF_MAX_SIZE, KF_MAX_SIZE, 3);
}

static kf_packed with_answer(const kf_puzzle *puzzle, int turns) {
    kf_bit_puzzle bits = kf_bits_of(puzzle);
    bits.key = kf_bits_turned(&bits.key, turns);
    return kf_pack(&bits, kf_quick_answer(&bits));
}

static kf_stream turned_list(const char *name, const kf_puzzle *puzzles, int count, int turns) {
    kf_packed *packed = kf_allocate((size_t)count, sizeof *packed);
    for (int i = 0; i < count; i++) {
        packed[i] = with_answer(&puzzles[i], turns);
    }
    kf_stream stream = list_of(name, packed, count);
    free(packed);
    return stream;
}

void kf_open_list(const char *name, const kf_puzzle *puzzles, int count, kf_stream *timed,
                  kf_stream *warm_up) {
    *timed = turned_list(name, puzzles, count, 0);
    *warm_up = turned_list(name, puzzles, count, 1);
}

kf_stream kf_stream_of(const char *name, const kf_puzzle *puzzles, int count) {
    kf_stream stream = new_stream(name, count, 1);
    for (; stream.count < count; stream.count++) {
        stream.puzzles[stream.count] = with_answer(&puzzles[stream.count], 0);
    }
    return stream;
}

void kf_extend_stream(kf_stream *stream, int64_t count) {
    while (stream->count < count && stream->count < stream->room) {
        if (stream->list_length) {
            kf_packed *pass = stream->puzzles + stream->count;
            memcpy(pass, stream->puzzles, (size_t)stream->list_length * sizeof *pass);
            shuffle(&stream->random, pass, stream->list_length);
            stream->count += stream->list_length;
        } else {
            append(stream, draw(stream));
        }
    }
}

void kf_close_stream(kf_stream *stream) {
    kf_unshare(&stream->shared);
    free(stream->fingerprints);
    *stream = (kf_stream){0};
}
