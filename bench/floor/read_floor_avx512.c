// Load all 800 cells and do nothing else: the yardstick.
#include "keyfit.h"

#include <immintrin.h>

// 400 cells are six vectors and a quarter.
static __m512i or_of_cells(const kf_grid *grid) {
    const uint8_t *cells = (const uint8_t *)grid->cell;
    __m512i all = _mm512_setzero_si512();
    for (int at = 0; at < 6 * 64; at += 64) {
        all = _mm512_or_si512(all, _mm512_loadu_si512(cells + at));
    }
    __m128i last = _mm_loadu_si128((const __m128i *)(cells + 6 * 64));
    return _mm512_or_si512(all, _mm512_zextsi128_si512(last));
}

bool kf_read_floor_avx512(const kf_grid *key, const kf_grid *lock) {
    __m512i bumps = or_of_cells(key);
    return !_mm512_test_epi64_mask(bumps, or_of_cells(lock));
}
