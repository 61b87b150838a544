// A grid as rows of bits in AVX2 vectors: a 32-bit lane a row, bit c for column c.
#ifndef KF_ROWS_AVX2_H
#define KF_ROWS_AVX2_H

#include "bits.h"

#include <immintrin.h>

enum { VECTORS = 3, LANES = 8 * VECTORS, CELLS = SIDE * SIDE };

// The lanes from the grid's size on are 0.
typedef struct {
    __m256i of[VECTORS];
} rows;

static inline __m256i load(const void *from) {
    return _mm256_loadu_si256((const __m256i *)from);
}

static inline __m128i load_half(const void *from) {
    return _mm_loadu_si128((const __m128i *)from);
}

static inline void store(void *to, __m256i vector) {
    _mm256_storeu_si256((__m256i *)to, vector);
}

static inline void store_rows(uint32_t *to, rows bits) {
    KF_UNROLLED for (int v = 0; v < VECTORS; v++) {
        store(to + 8 * v, bits.of[v]);
    }
}

static inline uint32_t lane_signs(__m256i vector) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(vector));
}

// Eight rows, each as by `slid`. A shift by a negative count gives 0, so one of the two is the
// slide.
static inline __m256i slid_lanes(__m256i lanes, int right) {
    return _mm256_sllv_epi32(lanes, _mm256_set1_epi32(right)) |
           _mm256_srlv_epi32(lanes, _mm256_set1_epi32(-right));
}

// Bit r is set if row r is not 0.
static inline uint32_t occupied_rows(rows bits) {
    uint32_t occupied = 0;
    KF_UNROLLED for (int v = 0; v < VECTORS; v++) {
        occupied |= lane_signs(_mm256_cmpgt_epi32(bits.of[v], _mm256_setzero_si256())) << 8 * v;
    }
    return occupied;
}

// The OR of all the rows.
static inline uint32_t occupied_columns(rows bits) {
    __m256i all = bits.of[0] | bits.of[1] | bits.of[2];
    __m128i half = _mm256_castsi256_si128(all) | _mm256_extracti128_si256(all, 1);
    uint64_t two = (uint64_t)_mm_cvtsi128_si64(half | _mm_unpackhi_epi64(half, half));
    return (uint32_t)(two | two >> 32);
}

static inline int count_cells(const kf_grid *grid) {
    const uint8_t *cells = (const uint8_t *)grid->cell;
    __m256i sums = _mm256_zextsi128_si256(load_half(cells + CELLS - 16));
    KF_UNROLLED for (int at = 0; at < CELLS - 16; at += 32) {
        sums = _mm256_add_epi8(sums, load(cells + at));
    }
    __m128i half = _mm_add_epi8(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    half = _mm_add_epi8(half, _mm_unpackhi_epi64(half, half));
    return _mm_cvtsi128_si32(_mm_sad_epu8(half, _mm_setzero_si128()));
}

// A row's 20 cells in bytes 0 to 19. The other bytes are cells too, or 0.
static inline __m256i load_row(const kf_grid *grid, int row) {
    const uint8_t *cells = (const uint8_t *)grid->cell + (size_t)row * SIDE;
    if (row < SIDE - 1) {
        return load(cells);
    }
    // 32 bytes from the start of the last row would run past the grid.
    return _mm256_set_m128i(_mm_loadu_si32(cells + 16), load_half(cells));
}

static inline uint32_t cell_bits(__m256i cells) {
    return (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(cells, 7));
}

// A row in bits 0 to 19, with other cells above them.
static inline uint32_t one_row(const kf_grid *grid, int row) {
    // To stay in the grid, the last row's load must start 12 bytes early, and the first row's may
    // start no more than 4 early.
    size_t early = ((size_t)row + 5) / 2;
    const uint8_t *cells = (const uint8_t *)grid + offsetof(kf_grid, cell);
    return cell_bits(load(cells + (size_t)row * SIDE - early)) >> early;
}

// Eight rows are 160 cells: five movemasks, from which each lane picks its bytes and then its bits.
static inline rows upright_rows(const kf_grid *grid) {
    const uint8_t *cells = (const uint8_t *)grid->cell;
    const __m256i bytes = _mm256_setr_epi8(0, 1, 2, -1, 2, 3, 4, -1, 5, 6, 7, -1, 7, 8, 9, -1, //
                                           2, 3, 4, -1, 4, 5, 6, -1, 7, 8, 9, -1, 9, 10, 11, -1);
    rows bits;
    KF_UNROLLED for (int v = 0; v < VECTORS; v++, cells += 8 * SIDE) {
        int a = (int)cell_bits(load(cells));
        int b = (int)cell_bits(load(cells + 32));
        __m256i string;
        if (v < VECTORS - 1) {
            int c = (int)cell_bits(load(cells + 64));
            string = _mm256_setr_epi32(a, b, c, 0, c, (int)cell_bits(load(cells + 96)),
                                       (int)cell_bits(load(cells + 128)), 0);
        } else {
            string =
                _mm256_setr_epi32(a, b, (int)(cell_bits(load(cells + 48)) >> 16), 0, 0, 0, 0, 0);
        }
        bits.of[v] = _mm256_srlv_epi32(_mm256_shuffle_epi8(string, bytes),
                                       _mm256_set1_epi64x(INT64_C(4) << 32)) &
                     _mm256_set1_epi32(0xfffff);
    }
    return bits;
}

// Doubling and adding eight rows of cells leaves eight bits of each column in a byte, and a quarter
// turn clockwise makes the columns rows: byte c of planes[p] is byte p of the new row c.
static inline void kf_column_planes(const kf_grid *grid, __m256i planes[3]) {
    planes[0] = planes[1] = planes[2] = _mm256_setzero_si256();
    KF_UNROLLED for (int row = 0; row < SIDE; row++) {
        __m256i *plane = &planes[(SIDE - 1 - row) / 8];
        *plane = _mm256_add_epi16(*plane, *plane) | load_row(grid, row);
    }
}

// After a quarter turn clockwise.
static inline rows turned_rows(const kf_grid *grid) {
    __m256i planes[3];
    kf_column_planes(grid, planes);
    // Unpacking works within halves:
    __m256i zero = _mm256_setzero_si256();
    __m256i low = _mm256_unpacklo_epi8(planes[0], planes[1]);  // rows 0-7  | 16-23
    __m256i high = _mm256_unpackhi_epi8(planes[0], planes[1]); // rows 8-15 | unused
    __m256i low_top = _mm256_unpacklo_epi8(planes[2], zero);
    __m256i high_top = _mm256_unpackhi_epi8(planes[2], zero);
    __m256i first = _mm256_unpacklo_epi16(low, low_top); // rows 0-3 | 16-19
    rows bits = {{
        _mm256_permute2x128_si256(first, _mm256_unpackhi_epi16(low, low_top), 0x20),
        _mm256_permute2x128_si256(_mm256_unpacklo_epi16(high, high_top),
                                  _mm256_unpackhi_epi16(high, high_top), 0x20),
        _mm256_zextsi128_si256(_mm256_extracti128_si256(first, 1)),
    }};
    KF_UNROLLED for (int v = 0; v < VECTORS; v++) {
        bits.of[v] = _mm256_srlv_epi32(bits.of[v], _mm256_set1_epi32(SIDE - grid->size));
    }
    return bits;
}

// The bits of each byte in reverse order, a nibble at a time from a table.
static inline __m256i mirrored_bytes(__m256i bytes) {
    const __m256i nibbles = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15));
    const __m256i low = _mm256_set1_epi8(0x0f);
    return _mm256_shuffle_epi8(_mm256_slli_epi16(nibbles, 4), bytes & low) |
           _mm256_shuffle_epi8(nibbles, _mm256_srli_epi16(bytes, 4) & low);
}

#endif
