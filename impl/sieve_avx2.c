// The sieve in AVX2: three vectors hold every placement of a turn.
//
// sieve.h holds the idea. A lane is a row, so a probe is three loads, shifts and ANDs.
#include "avx2.h"
#include "sieve.h"

enum { WIDTH = 8 };

static int pack(const kf_grid *grid, uint32_t rows[SIDE]) {
    int bumps = 0;
    for (int row = 0; row < SIDE; row++) {
        __m256i is_bump = _mm256_cmpgt_epi8(load_row(grid, row), _mm256_setzero_si256());
        rows[row] = (uint32_t)_mm256_movemask_epi8(is_bump) & 0xfffff;
        bumps += __builtin_popcount(rows[row]);
    }
    return bumps;
}

static void pack_turned(const kf_grid *grid, uint32_t rows[SIDE]) {
    __m256i planes[3] = {0};
    for (int row = 0; row < SIDE; row++) {
        __m256i *plane = &planes[(SIDE - 1 - row) / 8];
        *plane = _mm256_add_epi8(_mm256_add_epi8(*plane, *plane), load_row(grid, row));
    }
    // Byte c of planes[p] is now byte p of turned row c. Unpacking works within halves:
    __m256i zero = _mm256_setzero_si256();
    __m256i low = _mm256_unpacklo_epi8(planes[0], planes[1]);  // rows 0-7  | 16-23
    __m256i high = _mm256_unpackhi_epi8(planes[0], planes[1]); // rows 8-15 | unused
    __m256i low_top = _mm256_unpacklo_epi8(planes[2], zero);
    __m256i high_top = _mm256_unpackhi_epi8(planes[2], zero);
    __m256i first = _mm256_unpacklo_epi16(low, low_top); // rows 0-3 | 16-19
    store(rows, _mm256_permute2x128_si256(first, _mm256_unpackhi_epi16(low, low_top), 0x20));
    store(rows + 8, _mm256_permute2x128_si256(_mm256_unpacklo_epi16(high, high_top),
                                              _mm256_unpackhi_epi16(high, high_top), 0x20));
    _mm_storeu_si128((__m128i *)(rows + 16), _mm256_extracti128_si256(first, 1));
}

// A shift by a negative count gives 0, so one of the two is the slide.
static __m256i slid_rows(const uint32_t *rows, int right) {
    __m256i bits = load(rows);
    return _mm256_or_si256(_mm256_sllv_epi32(bits, _mm256_set1_epi32(right)),
                           _mm256_srlv_epi32(bits, _mm256_set1_epi32(-right)));
}

static void sift(matrix *live, const uint32_t *rows, int right, uint32_t invert) {
    for (int row = 0; row < SIDE; row += WIDTH) {
        __m256i good =
            _mm256_xor_si256(slid_rows(rows + row, right), _mm256_set1_epi32((int)invert));
        store(live->row + row, _mm256_and_si256(load(live->row + row), good));
    }
}

static uint32_t occupied(const matrix *bits) {
    uint32_t empty = 0;
    for (int row = 0; row < SIDE; row += WIDTH) {
        empty |= zero_lanes(load(bits->row + row)) << row;
    }
    return empty ^ 0xffffff;
}

static uint32_t misfits(const uint32_t *rows, int right, const matrix *window,
                        const matrix *holes) {
    uint32_t equal = 0;
    for (int row = 0; row < SIDE; row += WIDTH) {
        __m256i seen = _mm256_and_si256(slid_rows(rows + row, right), load(window->row + row));
        equal |= zero_lanes(_mm256_xor_si256(seen, load(holes->row + row))) << row;
    }
    return equal ^ 0xffffff;
}

bool kf_sieve_avx2(const kf_grid *key, const kf_grid *lock) {
    return sieve(key, lock);
}
