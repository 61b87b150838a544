// The sieve in AVX-512: two vectors a turn, and a probe is a rotate and a ternary logic.
//
// sieve.h holds the idea. Compares give bit masks here, which replaces every movemask.
#include "sieve.h"

#include <immintrin.h>

enum { CELLS = SIDE * SIDE };

static __m512i load(const void *from) {
    return _mm512_loadu_si512(from);
}

// The last 16 cells, which do not fill a vector.
static __m512i load_tail(const uint8_t *cells) {
    return _mm512_inserti32x4(_mm512_setzero_si512(),
                              _mm_loadu_si128((const __m128i *)(cells + CELLS - 16)), 0);
}

static uint64_t cell_bits(__m512i cells) {
    return _mm512_cmpeq_epi8_mask(cells, _mm512_set1_epi8(1));
}

static int count(const kf_grid *grid) {
    const uint8_t *cells = (const uint8_t *)grid->cell;
    int bumps = __builtin_popcountll(cell_bits(load_tail(cells)));
    for (int at = 0; at < CELLS - 16; at += 64) {
        bumps += __builtin_popcountll(cell_bits(load(cells + at)));
    }
    return bumps;
}

// One compare packs three rows. The last load ends with the grid, so its rows start 24 cells in.
static void pack(const kf_grid *grid, uint32_t *to) {
    const uint8_t *cells = (const uint8_t *)grid->cell;
    for (int row = 0; row < SIDE; row += 3) {
        uint64_t bits = row + 3 < SIDE ? cell_bits(load(cells + row * SIDE))
                                       : cell_bits(load(cells + CELLS - 64)) >> 24;
        for (int i = 0; i < 3; i++) {
            to[row + i] = (uint32_t)(bits >> SIDE * i) & 0xfffff;
        }
    }
}

// A row's bits are a mask of the lanes, which are the turned rows, that get one more bit.
static void pack_turned(const kf_grid *grid, uint32_t *to) {
    uint32_t upright[MATRIX_ROWS];
    pack(grid, upright);
    __m512i low = _mm512_setzero_si512();
    __m512i high = low;
    for (int row = 0; row < SIDE; row++) {
        __m512i bit = _mm512_set1_epi32(1 << (SIDE - 1 - row));
        low = _mm512_mask_or_epi32(low, (__mmask16)upright[row], low, bit);
        high = _mm512_mask_or_epi32(high, (__mmask16)(upright[row] >> 16), high, bit);
    }
    _mm512_storeu_si512(to, low);
    _mm512_storeu_si512(to + 16, high);
}

// A rotate slides either way; `kept` drops the bits that came round.
static __m512i rotated(const uint32_t *key, int right) {
    return _mm512_rolv_epi32(load(key), _mm512_set1_epi32(right));
}

static __m512i kept(int right) {
    return _mm512_set1_epi32((int)slid(~0U, right));
}

enum { A_AND_B_XOR_C = 0x6a };

static void sift(matrix *live, const uint32_t *key, int right, uint32_t invert) {
    for (int row = 0; row < MATRIX_ROWS; row += 16) {
        __m512i good = _mm512_ternarylogic_epi32(rotated(key + row, right), kept(right),
                                                 _mm512_set1_epi32((int)invert), A_AND_B_XOR_C);
        _mm512_storeu_si512(live->row + row, _mm512_and_si512(load(live->row + row), good));
    }
}

static uint32_t nonzero_lanes(__m512i bits) {
    return _mm512_test_epi32_mask(bits, bits);
}

static uint32_t occupied(const matrix *bits) {
    return nonzero_lanes(load(bits->row)) | nonzero_lanes(load(bits->row + 16)) << 16;
}

static uint32_t misfits(const uint32_t *key, int right, const matrix *window, const matrix *holes) {
    uint32_t wrong = 0;
    for (int row = 0; row < MATRIX_ROWS; row += 16) {
        __m512i seen = _mm512_and_si512(load(window->row + row), kept(right));
        wrong |= nonzero_lanes(_mm512_ternarylogic_epi32(rotated(key + row, right), seen,
                                                         load(holes->row + row), A_AND_B_XOR_C))
                 << row;
    }
    return wrong;
}

bool kf_sieve_avx512(const kf_grid *key, const kf_grid *lock) {
    return sieve(key, lock);
}
