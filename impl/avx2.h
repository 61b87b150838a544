// Loading grids into AVX2 vectors.
#ifndef KF_AVX2_H
#define KF_AVX2_H

#include "bits.h"

#include <immintrin.h>

static inline __m256i load(const void *from) {
    return _mm256_loadu_si256((const __m256i *)from);
}

static inline void store(void *to, __m256i vector) {
    _mm256_storeu_si256((__m256i *)to, vector);
}

// A row's 20 cells in bytes 0 to 19. The other bytes are cells too, or 0.
static inline __m256i load_row(const kf_grid *grid, int row) {
    const uint8_t *cells = (const uint8_t *)grid->cell + (size_t)row * SIDE;
    if (row < SIDE - 1) {
        return load(cells);
    }
    // 32 bytes from the start of the last row would run past the grid.
    return _mm256_set_m128i(_mm_loadu_si32(cells + 16), _mm_loadu_si128((const __m128i *)cells));
}

// One bit for each 32-bit lane that is 0.
static inline uint32_t zero_lanes(__m256i vector) {
    __m256i zero = _mm256_cmpeq_epi32(vector, _mm256_setzero_si256());
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(zero));
}

#endif
