#include "bench/timer/workload.h"

#include "bench/timer/climber.h"
#include "paste/puzzles.h"
#include "plugin/build.h"
#include "puzzle/oracle.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_FILE = 1 << 17, WARM_UPS_OF_A_FILE = 1 << 15 };

// A family has run out once it has drawn this many repeats.
enum { MOST_REPEATS = 1 << 14 };

// One new puzzle in this many is set aside to warm up on.
enum { SET_ASIDE = 8 };

// The puzzles met so far, as a hash table of their fingerprints. It takes a million of them while
// the user waits, so it has a fixed size, and a look-up reads one line of the cache.
enum { SLOTS = 2 * KF_LONG_RUN };
typedef struct {
    uint32_t slots[SLOTS];
} puzzle_set;

// Each eight bytes seed a random number, after a salt that tells their place.
static uint64_t hash_of(const kf_packed *puzzle) {
    uint64_t words[sizeof *puzzle / 8 + 1] = {0};
    memcpy(words, puzzle, sizeof *puzzle);
    kf_random salts = {0};
    uint64_t hash = 0;
    for (int i = 0; i < KF_COUNT(words); i++) {
        kf_random seeded = {words[i] ^ kf_random_next(&salts)};
        hash += kf_random_next(&seeded);
    }
    return hash;
}

// Never 0, which marks an empty slot.
static uint32_t fingerprint_of(uint64_t hash) {
    return (uint32_t)(hash >> 32) | 1;
}

// The slot that holds the fingerprint, or the empty one where it would go.
static uint32_t *slot_of(puzzle_set *set, uint64_t hash) {
    size_t slot = hash % SLOTS;
    while (set->slots[slot] && set->slots[slot] != fingerprint_of(hash)) {
        slot = (slot + 1) % SLOTS;
    }
    return &set->slots[slot];
}

// False if it was there already.
static bool add(puzzle_set *set, uint64_t hash) {
    uint32_t *slot = slot_of(set, hash);
    bool is_new = !*slot;
    *slot = fingerprint_of(hash);
    return is_new;
}

// Memory that is never written costs nothing.
static void make_room(kf_workload *workload) {
    size_t room = 2 * KF_LONG_RUN + KF_MAX_BUILDS * KF_MOST_FINALISTS;
    workload->shared = kf_share_with_children(room * sizeof(kf_packed));
    workload->listed = workload->shared.memory;
}

static kf_cursor new_list(kf_workload *workload, int room) {
    workload->used += room;
    return (kf_cursor){.first = workload->used - room};
}

static void append(kf_workload *workload, kf_cursor *list, kf_packed puzzle) {
    workload->listed[list->first + list->count++] = puzzle;
}

static kf_packed with_answer(const kf_puzzle *puzzle) {
    kf_bit_puzzle bits = kf_bits_of(puzzle);
    return kf_pack(puzzle, kf_quick_answer(&bits));
}

kf_cursor kf_list_one(kf_workload *workload, const kf_puzzle *puzzle) {
    kf_cursor list = new_list(workload, 1);
    append(workload, &list, with_answer(puzzle));
    return list;
}

// A family's puzzles, drawn one ahead. So the slot of each has reached the cache when it is needed.
typedef struct {
    kf_cursor cursor;
    kf_packed next;
    uint64_t hash;
    int repeats;
} supply;

static void draw_next(supply *family, const puzzle_set *met) {
    kf_next_puzzle(&family->cursor, NULL, &family->next);
    family->hash = hash_of(&family->next);
    __builtin_prefetch(&met->slots[family->hash % SLOTS]);
}

// The families draw one puzzle each in rotation, so that a large one does not use up those of a
// small one. This thread runs while keyfit forks, so it must take none of GLib's locks.
static void *list_families(void *context) {
    kf_workload *workload = context;
    int wanted = kf_share_of_a_long_run(workload);
    puzzle_set *met = g_new0(puzzle_set, 1);
    supply families[KF_FAMILIES] = {0};
    for (int i = 0; i < workload->count; i++) {
        families[i].cursor = workload->streams[i].source;
        draw_next(&families[i], met);
        workload->streams[i].timed = new_list(workload, wanted);
        workload->streams[i].warm_up = new_list(workload, wanted / (SET_ASIDE - 1) + 1);
    }
    for (bool drawing = true; drawing && !workload->abandoned;) {
        drawing = false;
        for (int i = 0; i < workload->count; i++) {
            kf_stream *stream = &workload->streams[i];
            supply *family = &families[i];
            if (stream->timed.count == wanted || family->repeats == MOST_REPEATS) {
                continue;
            }
            drawing = true;
            supply drawn = *family;
            draw_next(family, met);
            if (add(met, drawn.hash)) {
                bool sets_aside = (stream->timed.count + stream->warm_up.count) % SET_ASIDE == 1;
                append(workload, sets_aside ? &stream->warm_up : &stream->timed, drawn.next);
            } else {
                family->repeats++;
                stream->has_repeats = true;
            }
        }
    }
    g_free(met);
    return NULL;
}

void kf_begin_lists(kf_workload *workload) {
    if (!workload->listed) {
        make_room(workload);
        workload->lister = g_thread_new("lister", list_families, workload);
    }
}

void kf_await_lists(kf_workload *workload) {
    kf_begin_lists(workload);
    if (workload->lister) {
        g_thread_join(workload->lister);
        workload->lister = NULL;
    }
}

// A puzzle that costs about what that one does, but shares no grid with it and is not in the file:
// its mirror image, with two cells of the key swapped.
static kf_packed stand_in_for(const kf_puzzle *original, puzzle_set *file, kf_random *random) {
    kf_puzzle puzzle = {kf_grid_mirrored(&original->key), kf_grid_mirrored(&original->lock)};
    uint8_t *cell = kf_random_cell(random, &puzzle.key);
    uint8_t *other = cell;
    for (int tries = 0; tries < KF_MAX_SIZE * KF_MAX_SIZE && *other == *cell; tries++) {
        other = kf_random_cell(random, &puzzle.key);
    }
    if (*other != *cell) {
        *cell ^= 1;
        *other ^= 1;
    }
    kf_packed packed = with_answer(&puzzle);
    while (*slot_of(file, hash_of(&packed))) {
        *kf_random_cell(random, kf_percent(random, 50) ? &puzzle.key : &puzzle.lock) ^= 1;
        packed = with_answer(&puzzle);
    }
    return packed;
}

// Shuffled, any stretch of a file stands for the whole.
static void shuffle(kf_puzzle *puzzles, int count, kf_random *random) {
    for (int i = 1; i < count; i++) {
        int other = kf_below(random, i + 1);
        kf_puzzle moved = puzzles[i];
        puzzles[i] = puzzles[other];
        puzzles[other] = moved;
    }
}

static kf_workload from_file(const char *path) {
    kf_workload workload = {.pool = KF_USUAL_POOL, .count = 1};
    g_autofree kf_puzzle *puzzles = kf_load_puzzles(path, LONGEST_FILE, &workload.in_file);
    g_autofree puzzle_set *met = g_new0(puzzle_set, 1);
    kf_random random = {KF_USUAL_SEED};
    shuffle(puzzles, workload.in_file, &random);
    make_room(&workload);

    kf_stream *stream = workload.streams;
    stream->name = "puzzles";
    stream->timed = new_list(&workload, workload.in_file);
    for (int i = 0; i < workload.in_file; i++) {
        kf_packed puzzle = with_answer(&puzzles[i]);
        if (add(met, hash_of(&puzzle))) {
            append(&workload, &stream->timed, puzzle);
        }
        workload.largest_lock = kf_max(workload.largest_lock, puzzles[i].lock.size);
    }
    if (stream->timed.count < workload.in_file) {
        kf_note("%s holds some puzzles more than once, and each counts once: %s of its %s are left",
                path, kf_commas((uint64_t)stream->timed.count).text,
                kf_commas((uint64_t)workload.in_file).text);
    }
    stream->source = stream->timed;
    stream->warm_up = new_list(&workload, WARM_UPS_OF_A_FILE);
    for (int i = 0; i < WARM_UPS_OF_A_FILE; i++) {
        append(&workload, &stream->warm_up,
               stand_in_for(&puzzles[i % workload.in_file], met, &random));
    }
    return workload;
}

static kf_workload from_families(const kf_workload_choice *choice, int size) {
    kf_workload workload = {
        .key_size = choice->key_size ? choice->key_size : size,
        .lock_size = size,
        .largest_lock = size,
        .pool = choice->pool,
        .count = choice->families.count,
    };
    for (int i = 0; i < workload.count; i++) {
        int family = choice->families.at[i];
        workload.streams[i].name = kf_families[family].name;
        workload.streams[i].source = (kf_cursor){.family = family,
                                                 .key_size = workload.key_size,
                                                 .lock_size = size,
                                                 .random = kf_seed_family(family, KF_USUAL_SEED)};
    }
    return workload;
}

static int long_run(void) {
    const char *text = getenv("KEYFIT_LONG_RUN");
    guint64 calls = KF_LONG_RUN;
    if (text && !g_ascii_string_to_unsigned(text, 10, KF_USUAL_POOL, KF_LONG_RUN, &calls, NULL)) {
        kf_die("KEYFIT_LONG_RUN expects a number of calls from %d to %d, not \"%s\"", KF_USUAL_POOL,
               KF_LONG_RUN, text);
    }
    return (int)calls;
}

kf_workload *kf_make_workloads(const kf_workload_choice *choice, int *count) {
    *count = choice->file ? 1 : choice->size_count;
    kf_workload *workloads = g_new0(kf_workload, (size_t)*count);
    for (int i = 0; i < *count; i++) {
        workloads[i] =
            choice->file ? from_file(choice->file) : from_families(choice, choice->sizes[i]);
        workloads[i].long_run = long_run();
    }
    return workloads;
}

void kf_close_workload(kf_workload *workload) {
    if (workload->lister) {
        workload->abandoned = true;
        kf_await_lists(workload);
    }
    kf_unshare(&workload->shared);
}

unsigned kf_searched_streams(const kf_workload *workload) {
    unsigned streams = 0;
    for (int i = 0; i < workload->count; i++) {
        int family = kf_family_named(workload->streams[i].name);
        if (family >= 0 && kf_families[family].is_searched) {
            streams |= 1U << i;
        }
    }
    bool has_all = __builtin_popcount(streams) == KF_SEARCHED_FAMILIES;
    return has_all && workload->count > KF_SEARCHED_FAMILIES ? streams : 0;
}
