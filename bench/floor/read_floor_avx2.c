// Load all 800 cells and do nothing else: the yardstick.
#include "keyfit.h"

#include <immintrin.h>

// 400 cells are twelve vectors and a half; the last load overlaps the one before it.
static __m256i or_of_cells(const kf_grid *grid) {
    const uint8_t *cells = (const uint8_t *)grid->cell;
    __m256i all = _mm256_loadu_si256((const __m256i *)(cells + sizeof grid->cell - 32));
    for (int at = 0; at < 12 * 32; at += 32) {
        all = _mm256_or_si256(all, _mm256_loadu_si256((const __m256i *)(cells + at)));
    }
    return all;
}

bool kf_read_floor_avx2(const kf_grid *key, const kf_grid *lock) {
    return _mm256_testz_si256(or_of_cells(key), or_of_cells(lock));
}
