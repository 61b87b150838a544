// Shadows in AVX2: eight rows of the key, at its four corners, in one comparison of bytes.
//
// shadow.h holds the idea, its picture and its cost. AVX2 cannot count leading zeros, but a
// conversion to float does: the exponent is the position of the highest bit, and the mantissa
// starts with the bits that follow it. A row has 20 bits, so the conversion is exact.
//
// It avoids pdep and pext, which are slow before Zen 3, and where it can it avoids shuffles across
// the halves of a vector, which are slow on Zen.
#include "keyfit.h"
#include "rows_avx2.h"
#include "shadow.h"

enum { QUADS = SIDE / 4 };

#define BOTH_HALVES(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)

KF_INLINE __m256i all_lanes(uint32_t value) {
    return _mm256_set1_epi32((int)value);
}

KF_INLINE __m256i mirrored_lanes(__m256i lanes) {
    return mirrored_bytes(_mm256_shuffle_epi8(
        lanes, BOTH_HALVES(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12)));
}

KF_INLINE rows holes_of(rows bumps, int n) {
    KF_UNROLLED for (int v = 0; v < VECTORS; v++) {
        __m256i row = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7) | _mm256_set1_epi32(8 * v);
        bumps.of[v] ^= _mm256_cmpgt_epi32(_mm256_set1_epi32(n), row) & all_lanes((1U << n) - 1);
    }
    return bumps;
}

KF_INLINE void clear_rows(uint32_t *to) {
    store_rows(to, (rows){0});
}

KF_INLINE extent pack_lock(const kf_grid *lock, two_grids *grids) {
    rows bits = holes_of(turned_rows(lock), lock->size);
    store_rows(grid_rows(grids, 1), bits);
    return (extent){occupied_rows(bits), occupied_columns(bits)};
}

KF_INLINE uint32_t upright_row(const kf_grid *grid, int row) {
    return one_row(grid, row);
}

// The turned key's rows, downward in one half and upward in the other, so that the running OR never
// crosses the halves:    quads[0] = 0 1 2 3 | 19 18 17 16,   quads[1] = 4 5 6 7 | 15 14 13 12,   …
// They lie in bits 8 to 27.
KF_INLINE void pack_key(const kf_grid *key, __m256i quads[QUADS]) {
    const __m256i overlapping = _mm256_setr_epi32(0, 1, 2, 3, 1, 2, 3, 4); // rows 0-15 | 4-19
    const __m256i upward = _mm256_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, //
                                            15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    __m256i planes[3];
    kf_column_planes(key, planes);
    KF_UNROLLED for (int p = 0; p < 3; p++) {
        planes[p] =
            _mm256_shuffle_epi8(_mm256_permutevar8x32_epi32(planes[p], overlapping), upward);
    }
    __m256i low = _mm256_unpacklo_epi8(_mm256_setzero_si256(), planes[0]);
    __m256i high = _mm256_unpacklo_epi8(planes[1], planes[2]);
    quads[0] = _mm256_unpacklo_epi16(low, high);
    quads[1] = _mm256_unpackhi_epi16(low, high);
    low = _mm256_unpackhi_epi8(_mm256_setzero_si256(), planes[0]);
    high = _mm256_unpackhi_epi8(planes[1], planes[2]);
    quads[2] = _mm256_unpacklo_epi16(low, high);
    quads[3] = _mm256_unpackhi_epi16(low, high);
    quads[4] = _mm256_permutevar8x32_epi32(quads[0], _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

// Each lane becomes four bytes: the cells and the position of `a`, then those of `b`.
KF_INLINE __m256i outlines(__m256i a, __m256i b) {
    a = _mm256_castps_si256(_mm256_cvtepi32_ps(a));
    b = _mm256_castps_si256(_mm256_cvtepi32_ps(b));
    return _mm256_blend_epi16(_mm256_srli_epi32(a, 15), _mm256_add_epi32(b, b), 0xaa);
}

KF_INLINE void outline_key(const kf_grid *key, tables *t) {
    // Each half gets four rows' positions, then their cells. A half turn swaps the ends of a row.
    const __m256i sorted = _mm256_setr_epi8(1, 3, 5, 7, 9, 11, 13, 15, 0, 2, 4, 6, 8, 10, 12, 14, //
                                            3, 1, 7, 5, 11, 9, 15, 13, 2, 0, 6, 4, 10, 8, 14, 12);
    __m256i quads[QUADS + 1];
    pack_key(key, quads);
    __m256i above = _mm256_setzero_si256();
    KF_UNROLLED for (int quad = 0; quad < QUADS; quad++) {
        _mm256_storeu2_m128i((__m128i *)(grid_rows(&t->bumps, 1) + 4 * quad),
                             (__m128i *)(grid_rows(&t->bumps, 0) + 4 * quad), quads[quad]);
        __m256i shadows = quads[quad] | _mm256_slli_epi64(quads[quad], 32);
        shadows |= _mm256_shuffle_epi32(shadows, 0x54) | above;
        above = _mm256_shuffle_epi32(shadows, 0xff);
        quads[quad] = _mm256_shuffle_epi8(outlines(shadows, mirrored_lanes(shadows)), sorted);
    }
    quads[QUADS] = _mm256_shufflehi_epi16(_mm256_shufflelo_epi16(quads[QUADS - 1], 0xff), 0xff);

    __m256i position = _mm256_setzero_si256();
    __m256i cells = position;
    KF_UNROLLED for (int band = 0; band < BANDS; band++) {
        __m256i downward = _mm256_permute2x128_si256(quads[2 * band], quads[2 * band + 1], 0x20);
        __m256i upward = _mm256_permute2x128_si256(quads[2 * band], quads[2 * band + 1], 0x31);
        position = _mm256_unpacklo_epi16(downward, upward);
        cells = _mm256_unpackhi_epi16(downward, upward);
        store(t->position + BAND * band, position);
        store(t->cells + BAND * band, cells);
    }
    KF_UNROLLED for (int row = ROWS; row < 2 * SIDE; row += BAND) {
        store(t->position + row, _mm256_permute2x128_si256(position, position, 0x11));
        store(t->cells + row, _mm256_permute2x128_si256(cells, cells, 0x11));
    }
}

// Lanes 0 to 3 are the FIRST shadow in each turn, and lanes 4 to 7 the LAST. Turns 2 and 3 see them
// mirrored.
KF_INLINE void outline_lock(const uint32_t first[TURNS], extent holes, int n, tables *t) {
    __m256i shadows = _mm256_set_m128i(
        _mm_set1_epi64x((int64_t)(holes.rows | (uint64_t)holes.columns << 32)),
        _mm_setr_epi32((int)first[0], (int)first[1], (int)first[2], (int)first[3]));
    __m256i mirrored = _mm256_srlv_epi32(mirrored_lanes(shadows), _mm256_set1_epi32(32 - n));
    __m256i both = outlines(_mm256_blend_epi32(shadows, mirrored, 0xcc),
                            _mm256_blend_epi32(mirrored, shadows, 0xcc));
    __m256i position = _mm256_shuffle_epi8(
        both, BOTH_HALVES(1, 3, 1, 3, 5, 7, 5, 7, 9, 11, 9, 11, 13, 15, 13, 15));
    __m256i cells = _mm256_shuffle_epi8(
        both, BOTH_HALVES(0, 2, 0, 2, 4, 6, 4, 6, 8, 10, 8, 10, 12, 14, 12, 14));
    // Bit b is followed by b cells of the lock. While b < 8, 120 + b indexes the second half of the
    // table; from there on it has the top bit, which makes the lookup 0.
    __m256i ignored =
        _mm256_shuffle_epi8(BOTH_HALVES(0, 0, 0, 0, 0, 0, 0, 0, -1, 127, 63, 31, 15, 7, 3, 1),
                            _mm256_sub_epi8(position, _mm256_set1_epi8(BIAS - 120)));
    store(t->ignored, ignored);
    store(t->wanted, cells | ignored);
    _mm_storeu_si128((__m128i *)t->step, _mm_sub_epi8(_mm256_extracti128_si256(position, 1),
                                                      _mm256_castsi256_si128(position)));
}

// Ones where a position is no greater than the one above. Equality would not do: the third band
// runs past the key's last row, into rows that may have been cleared.
KF_INLINE __m256i off_skyline(const tables *t, size_t row) {
    __m256i earlier = row ? load(t->position + row - BAND) : _mm256_setzero_si256();
    __m256i position = load(t->position + row);
    __m256i above =
        _mm256_alignr_epi8(position, _mm256_permute2x128_si256(earlier, position, 0x21), 12);
    return _mm256_cmpeq_epi8(_mm256_max_epu8(position, above), above);
}

KF_INLINE __m256i as_wanted(const tables *t, size_t row, int which, int turn) {
    return _mm256_cmpeq_epi8(load(t->cells + row) | all_lanes(t->ignored[which][turn]),
                             all_lanes(t->wanted[which][turn]));
}

KF_INLINE uint32_t test_bands(tables *t, int bands, const size_t depth[TURNS]) {
    // A broadcast from memory is only a load, but compilers would rather shuffle registers.
    __asm__("" : "+m"(t->ignored), "+m"(t->wanted), "+m"(t->step));
    __m256i off[BANDS];
    KF_UNROLLED for (int band = 0; band < bands; band++) {
        off[band] = off_skyline(t, BAND * (size_t)band);
    }
    uint32_t words = 0;
    KF_UNROLLED for (int turn = 0; turn < TURNS; turn++) {
        KF_UNROLLED for (int band = 0; band < bands; band++) {
            size_t first = BAND * (size_t)band;
            size_t last = first + depth[turn];
            __m256i stepped = _mm256_add_epi8(load(t->position + first), all_lanes(t->step[turn]));
            __m256i good = _mm256_cmpeq_epi8(stepped, load(t->position + last)) &
                           as_wanted(t, first, FIRST, turn) & as_wanted(t, last, LAST, turn);
            uint32_t passed = (uint32_t)_mm256_movemask_epi8(good & ~off[band]);
            t->passed[band][turn] = passed;
            words += (uint32_t)(passed != 0) << (TURNS * band + turn);
        }
    }
    return words;
}

KF_INLINE void prepare_to_verify(const kf_grid *lock, int n, tables *t) {
    if (n <= BAND) {
        store(grid_rows(&t->holes, 0), holes_of(upright_rows(lock), n).of[0]);
    } else {
        store_rows(grid_rows(&t->holes, 0), holes_of(upright_rows(lock), n));
    }
    uint32_t *half_turn = grid_rows(&t->bumps, 1);
    store(half_turn, mirrored_lanes(load(half_turn)));
    store(half_turn + 8, mirrored_lanes(load(half_turn + 8)));
    store(half_turn + 16, mirrored_lanes(_mm256_zextsi128_si256(load_half(half_turn + 16))));
    _mm_storeu_si128((__m128i *)(grid_rows(&t->bumps, 0) + SIDE), _mm_setzero_si128());
}

KF_INLINE bool fits(const uint32_t *bumps, int right, const uint32_t *holes, uint32_t window,
                    int bands) {
    __m256i wrong = _mm256_setzero_si256();
    KF_UNROLLED for (int row = 0; row < BAND * bands; row += BAND) {
        wrong |= slid_lanes(load(bumps + row), right) ^ load(holes + row);
    }
    return _mm256_testz_si256(wrong, all_lanes(window));
}

bool kf_shadow_avx2(const kf_grid *key, const kf_grid *lock) {
    return shadow(key, lock);
}
