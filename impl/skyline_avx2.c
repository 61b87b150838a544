// The skyline in AVX2: two turns of the key in a vector, the lock's four corners at once.
//
// skyline.c explains the idea, and rows_avx2.h turns cells into rows of bits. The running OR of the
// key's rows gives the skyline, and also a test that few placements pass:
//
//   - down to the skyline bump's row, the key's bumps on the lock are the first row of holes;
//   - down to the lock's last row, they occupy the same columns as the holes.
//
// Both tests, for four corners, fill one vector. Only what passes is verified.
#include "keyfit.h"
#include "rows_avx2.h"

// Two turns of the key side by side, so that the running OR never crosses the halves of a vector,
// which is slow:    of[0] = A0 A1 A2 A3 | B0 B1 B2 B3,   of[1] = A4 A5 A6 A7 | B4 B5 B6 B7,   …
// Turns 2 and 3 start with 20 - M empty rows.
enum { QUADS = SIDE / 4 };
typedef struct {
    __m256i of[QUADS];
} pair;

// The running OR of A, then of B. Each goes on unchanged for 20 rows below the key.
enum { STRIDE = 2 * SIDE };
typedef struct {
    _Alignas(32) uint32_t row[2 * STRIDE];
} running_or;

// Corner c of the lock is its top left after c turns. Lanes 0 to 3 hold the first test at each
// corner, and lanes 4 to 7 the second.
typedef struct {
    __m256i wanted, first_column, window;
    __m256i too_low;          // the first row of the key that cannot fill the first hole
    ptrdiff_t to_last_row[4]; // from the first hole
} corners;

typedef struct {
    pair bumps[2];
    running_or running[2];
    uint32_t holes[4 * LANES]; // after one turn, from row 2 * LANES; `fits` ignores the rest
    int m, n, first_row[4], first_column[4];
} tables;

static inline __m256i lane_numbers(int first) {
    return _mm256_add_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(first));
}

static inline void store_halves(uint32_t *to, int apart, __m256i halves) {
    _mm256_storeu2_m128i((__m128i *)(to + apart), (__m128i *)to, halves);
}

// Ones in the lanes, numbered from `first`, that are rows of the lock.
static inline __m256i on_lock(int first, int n) {
    __m256i row = lane_numbers(first);
    return _mm256_cmpeq_epi32(row, _mm256_min_epu32(row, _mm256_set1_epi32(n - 1)));
}

// Returns a bit for each row of `running` whose first bump is left of every bump above it.
static inline uint64_t skylines(const pair *bumps, running_or *running) {
    __m256i above = _mm256_setzero_si256();
    __m256i first_above = _mm256_set1_epi32(-1);
    __m256i flat[QUADS];
    for (int quad = 0; quad < QUADS; quad++) {
        __m256i sum = bumps->of[quad] | _mm256_slli_epi64(bumps->of[quad], 32);
        sum |= _mm256_shuffle_epi32(sum, 0x54) | above;
        store_halves(running->row + 4 * quad, STRIDE, sum);
        above = _mm256_shuffle_epi32(sum, 0xff);
        __m256i first = sum ^ _mm256_add_epi32(sum, _mm256_set1_epi32(-1)); // up to the lowest bit
        flat[quad] = _mm256_cmpeq_epi32(first, _mm256_alignr_epi8(first, first_above, 12));
        first_above = first;
    }
    for (int row = SIDE; row < STRIDE; row += 4) {
        store_halves(running->row + row, STRIDE, above);
    }
    uint64_t heads = ~(uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16( // B15…B0 A15…A0
        _mm256_packs_epi32(flat[0], flat[1]), _mm256_packs_epi32(flat[2], flat[3])));
    uint64_t tails = lane_signs(flat[4]) ^ 0xff; // B19…B16 A19…A16
    return (heads & 0xffff) | (tails & 0xf) << 16 | (heads >> 16 | tails >> 4 << 16) << STRIDE;
}

static inline void pack_key(const kf_grid *key, pair turns[2]) {
    const __m256i backwards = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
    rows upright = upright_rows(key);
    rows turned = turned_rows(key);
    for (int quad = 0; quad < QUADS; quad++) {
        __m256i a = upright.of[quad / 2];
        __m256i b = turned.of[quad / 2];
        __m256i both = quad % 2 ? _mm256_permute2x128_si256(a, b, 0x31)
                                : _mm256_permute2x128_si256(a, b, 0x20);
        turns[0].of[quad] = both;
        turns[1].of[QUADS - 1 - quad] =
            _mm256_srlv_epi32(mirrored_bytes(_mm256_shuffle_epi8(both, backwards)),
                              _mm256_set1_epi32(32 - key->size));
    }
}

// Does the key fit with the skyline bump at (row, column) on that corner's first hole?
static inline bool fits(const tables *t, int turn, int row, int column, int corner) {
    // Turn the lock until it is the one that we have, and the placement with it.
    int slack = t->n - t->m;
    int turns = (1 - corner) & 3;
    int down = t->first_row[corner] - row;
    int right = t->first_column[corner] - column;
    int turned_down = turns & 1 ? right : down;
    int turned_right = turns & 1 ? slack - down : right;
    turn = (turn + turns) & 3;
    down = (turns & 2 ? slack - turned_down : turned_down) - turn / 2 * (SIDE - t->m);
    right = turns & 2 ? slack - turned_right : turned_right;

    const uint32_t *bumps = (const uint32_t *)t->bumps[turn / 2].of + turn % 2 * 4;
    __m256i wrong = _mm256_setzero_si256();
    for (int first = 0; first < SIDE; first += 8) {
        __m128i second = first + 4 < SIDE ? load_half(bumps + 2 * first + 8) : _mm_setzero_si128();
        __m256i placed = slid_lanes(_mm256_set_m128i(second, load_half(bumps + 2 * first)), right);
        wrong |= (placed ^ load(t->holes + 2 * LANES + down + first)) & on_lock(down + first, t->n);
    }
    return _mm256_testz_si256(wrong, _mm256_set1_epi32((1 << t->n) - 1));
}

static inline __m256i in_both_halves(const int four[4]) {
    return _mm256_broadcastsi128_si256(_mm_setr_epi32(four[0], four[1], four[2], four[3]));
}

// `across` is the columns with holes, and `upward` the rows with holes, from the bottom.
static inline corners survey(tables *t, const kf_grid *lock, uint32_t across, uint32_t upward) {
    int last = t->n - 1;
    uint32_t window = (2U << last) - 1;
    int *first_row = t->first_row;
    first_row[0] = last - highest_bit(upward);
    first_row[1] = lowest_bit(across);
    first_row[2] = lowest_bit(upward);
    first_row[3] = last - highest_bit(across);
    uint32_t top = ~one_row(lock, first_row[0]) & window;
    uint32_t bottom = ~one_row(lock, last - first_row[2]) & window;
    uint32_t left = t->holes[2 * LANES + first_row[1]];
    uint32_t right = t->holes[2 * LANES + last - first_row[3]];
    t->first_column[0] = lowest_bit(top);
    t->first_column[1] = lowest_bit(left);
    t->first_column[2] = last - highest_bit(bottom);
    t->first_column[3] = last - highest_bit(right);

    // Corners 2 and 3 see from the other end what corners 0 and 1 see.
    const __m256i bytes = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
    __m256i lines = _mm256_setr_epi32((int)top, (int)left, (int)bottom, (int)right, (int)across,
                                      (int)upward, (int)across, (int)upward);
    __m256i mirrored = _mm256_srlv_epi32(mirrored_bytes(_mm256_shuffle_epi8(lines, bytes)),
                                         _mm256_set1_epi32(32 - t->n));
    corners c = {.wanted = _mm256_blend_epi32(lines, mirrored, 0xcc),
                 .first_column = in_both_halves(t->first_column),
                 .window = _mm256_set1_epi32((int)window)};
    for (int corner = 0; corner < 4; corner++) {
        c.to_last_row[corner] = last - first_row[corner];
    }
    // The key's top must be on the lock, and its bottom must reach the last hole.
    __m256i above = in_both_halves(first_row);
    __m256i below = _mm256_shuffle_epi32(above, 0x4e);
    __m256i reach = _mm256_min_epi32(_mm256_add_epi32(below, _mm256_set1_epi32(t->m - last)),
                                     _mm256_set1_epi32(1));
    c.too_low = _mm256_add_epi32(above, reach);
    return c;
}

// Tries every skyline bump of turns 0 and 1, or of turns 2 and 3.
__attribute__((always_inline)) static inline bool some_bump_fits(const tables *t, const corners *c,
                                                                 int half, uint64_t skyline) {
    int empty_rows = half * (SIDE - t->m);
    __m256i too_low = _mm256_add_epi32(c->too_low, _mm256_set1_epi32(empty_rows));
    for (; skyline; skyline &= skyline - 1) {
        int at = __builtin_ctzll(skyline);
        int row = at < STRIDE ? at : at - STRIDE;
        const uint32_t *running = t->running[half].row + at;
        int column = lowest_bit(*running);
        __m256i seen = _mm256_set1_epi32((int)*running);
        seen = _mm256_blend_epi32(seen, _mm256_set1_epi32((int)running[c->to_last_row[0]]), 0x10);
        seen = _mm256_blend_epi32(seen, _mm256_set1_epi32((int)running[c->to_last_row[1]]), 0x20);
        seen = _mm256_blend_epi32(seen, _mm256_set1_epi32((int)running[c->to_last_row[2]]), 0x40);
        seen = _mm256_blend_epi32(seen, _mm256_set1_epi32((int)running[c->to_last_row[3]]), 0x80);
        // A slide to the left would take the key's corner off the lock, and such a shift gives 0.
        seen =
            _mm256_sllv_epi32(seen, _mm256_sub_epi32(c->first_column, _mm256_set1_epi32(column)));
        uint32_t passed = lane_signs(_mm256_cmpeq_epi32(seen & c->window, c->wanted) &
                                     _mm256_cmpgt_epi32(too_low, _mm256_set1_epi32(row)));
        for (passed &= passed >> 4; passed; passed &= passed - 1) {
            if (fits(t, 2 * half + (at >= STRIDE), row - empty_rows, column, lowest_bit(passed))) {
                return true;
            }
        }
    }
    return false;
}

static inline int span(uint32_t bits) {
    return highest_bit(bits) - lowest_bit(bits) + 1;
}

bool kf_skyline_avx2(const kf_grid *key, const kf_grid *lock) {
    int m = key->size;
    int n = lock->size;
    int hole_count = n * n - count_cells(lock);
    int bump_count = count_cells(key);
    if (hole_count == 0 || hole_count > bump_count) {
        return hole_count == 0;
    }
    rows holes = turned_rows(lock);
    for (int v = 0; v < VECTORS; v++) {
        holes.of[v] ^= on_lock(8 * v, n) & _mm256_set1_epi32((1 << n) - 1);
    }
    uint32_t across = occupied_rows(holes);
    uint32_t upward = occupied_columns(holes);
    // The key must cover the holes, and if that takes all of it, every bump must fill one.
    int width = span(across);
    int height = span(upward);
    if (width > m || height > m || (width + height == 2 * m && hole_count != bump_count)) {
        return false;
    }

    tables t;
    t.m = m;
    t.n = n;
    store_rows(t.holes + 2 * LANES, holes);
    pack_key(key, t.bumps);
    corners c = survey(&t, lock, across, upward);
    uint64_t first = skylines(&t.bumps[0], &t.running[0]);
    uint64_t second = skylines(&t.bumps[1], &t.running[1]);
    return some_bump_fits(&t, &c, 0, first) || some_bump_fits(&t, &c, 1, second);
}
