// The skyline in AVX2: find it eight rows at a time, try the lock's four corners at once.
//
// skyline.c explains the idea, and rows_avx2.h turns cells into rows of bits.
#include "keyfit.h"
#include "rows_avx2.h"

// Loading from [LANES - k] gives lanes of ones up to row k.
static const int32_t FIRST_ROWS[2 * LANES] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                              -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

static inline rows holes_of(rows bumps, int size) {
    __m256i width = _mm256_set1_epi32((1 << size) - 1);
    for (int v = 0; v < VECTORS; v++) {
        bumps.of[v] = ~bumps.of[v] & width & load(FIRST_ROWS + LANES - size + 8 * v);
    }
    return bumps;
}

// Each row becomes the OR of itself and all the rows above.
static inline rows running_or(rows bits) {
    __m256i carry = _mm256_setzero_si256();
    for (int v = 0; v < VECTORS; v++) {
        __m256i sum = bits.of[v];
        sum |= _mm256_slli_epi64(sum, 32);
        sum |= _mm256_slli_si256(_mm256_shuffle_epi32(sum, 0x55), 8);
        if (v < VECTORS - 1) { // the last vector has four rows
            sum |= _mm256_permutevar8x32_epi32(sum, _mm256_setr_epi32(0, 0, 0, 0, 3, 3, 3, 3));
        }
        bits.of[v] = sum | carry;
        carry = _mm256_permutevar8x32_epi32(bits.of[v], _mm256_set1_epi32(7));
    }
    return bits;
}

// Bit r is set if the first bump of row r is left of every bump above it.
static inline uint32_t skyline_of(rows running) {
    uint32_t flat = 0;
    __m256i before = _mm256_set1_epi32(-1);
    for (int v = 0; v < VECTORS; v++) {
        __m256i up_to_first =
            running.of[v] ^ _mm256_add_epi32(running.of[v], _mm256_set1_epi32(-1));
        __m256i rotated =
            _mm256_permutevar8x32_epi32(up_to_first, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
        __m256i above = _mm256_blend_epi32(rotated, before, 1);
        flat |= lane_signs(_mm256_cmpeq_epi32(up_to_first, above)) << 8 * v;
        before = rotated;
    }
    return ~flat & 0xfffff;
}

typedef struct {
    _Alignas(32) uint32_t bumps[4 * LANES], running[4 * LANES];
    uint32_t holes[5 * LANES]; // fits reads past the last turn, and ignores what it finds
    // For each turn of the lock: its first hole, and that hole's row.
    int first_row[4], first_column[4];
    uint32_t first_holes[4];
} tables;

static inline uint64_t add_key_turn(tables *t, int turn, rows bumps) {
    rows running = running_or(bumps);
    store_rows(t->bumps + turn * LANES, bumps);
    store_rows(t->running + turn * LANES, running);
    return skyline_of(running);
}

// The skyline bump in row `at` of the key's tables goes on the first hole of the lock's turn.
static inline bool fits(const tables *t, int at, int corner, int n) {
    int row = at % LANES;
    int down = t->first_row[corner] - row;
    __m256i right = _mm256_set1_epi32(t->first_column[corner] - lowest_bit(t->bumps[at]));
    __m256i wrong = _mm256_setzero_si256();
    for (int v = 0; v < VECTORS; v++) {
        __m256i placed = _mm256_sllv_epi32(load(t->bumps + at - row + 8 * v), right);
        wrong |= (placed ^ load(t->holes + corner * LANES + down + 8 * v)) &
                 load(FIRST_ROWS + LANES - n + down + 8 * v);
    }
    return _mm256_testz_si256(wrong, _mm256_set1_epi32((1 << n) - 1));
}

bool kf_skyline_avx2(const kf_grid *key, const kf_grid *lock) {
    int m = key->size;
    int n = lock->size;
    int hole_count = n * n - count_cells(lock);
    int bump_count = count_cells(key);
    if (hole_count == 0 || hole_count > bump_count) {
        return hole_count == 0;
    }
    tables t;
    rows holes1 = holes_of(turned_rows(lock), n);
    uint32_t hole_columns = occupied_rows(holes1);
    rows holes0 = holes_of(upright_rows(lock), n);
    uint32_t hole_rows = occupied_rows(holes0);
    int height = highest_bit(hole_rows) - lowest_bit(hole_rows) + 1;
    int width = highest_bit(hole_columns) - lowest_bit(hole_columns) + 1;
    if (height > m || width > m || (height == m && width == m && hole_count != bump_count)) {
        return false;
    }
    store_rows(t.holes, holes0);
    store_rows(t.holes + LANES, holes1);
    store_rows(t.holes + 2 * LANES, half_turned_rows(holes0, n));
    store_rows(t.holes + 3 * LANES, half_turned_rows(holes1, n));
    store_rows(t.holes + 4 * LANES, (rows){0});
    t.first_row[0] = lowest_bit(hole_rows);
    t.first_row[1] = lowest_bit(hole_columns);
    t.first_row[2] = n - 1 - highest_bit(hole_rows);
    t.first_row[3] = n - 1 - highest_bit(hole_columns);
    for (int corner = 0; corner < 4; corner++) {
        t.first_holes[corner] = t.holes[corner * LANES + t.first_row[corner]];
        t.first_column[corner] = lowest_bit(t.first_holes[corner]);
    }
    __m128i first_holes = _mm_loadu_si128((const __m128i *)t.first_holes);
    __m128i first_column = _mm_loadu_si128((const __m128i *)t.first_column);
    __m128i first_row = _mm_loadu_si128((const __m128i *)t.first_row);
    __m128i window = _mm_set1_epi32((1 << n) - 1);

    for (int half = 0; half < 2; half++) {
        rows bumps = half ? turned_rows(key) : upright_rows(key);
        uint64_t skyline =
            add_key_turn(&t, 0, bumps) | add_key_turn(&t, 1, half_turned_rows(bumps, m)) << LANES;
        for (; skyline; skyline &= skyline - 1) {
            int at = __builtin_ctzll(skyline);
            uint32_t running = t.running[at];
            __m128i right = _mm_sub_epi32(first_column, _mm_set1_epi32(lowest_bit(running)));
            __m128i seen = _mm_sllv_epi32(_mm_set1_epi32((int)running), right) & window;
            __m128i good = _mm_cmpeq_epi32(seen, first_holes) &
                           ~_mm_cmpgt_epi32(_mm_set1_epi32(at % LANES), first_row);
            for (uint32_t corners = (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(good)); corners;
                 corners &= corners - 1) {
                if (fits(&t, at, lowest_bit(corners), n)) {
                    return true;
                }
            }
        }
    }
    return false;
}
