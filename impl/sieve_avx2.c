// The sieve in AVX2: three vectors hold every placement of a turn.
//
// sieve.h holds the idea. A lane is a row, so a probe is three loads, shifts and ANDs.
#include "rows_avx2.h"
#include "sieve.h"

static int count(const kf_grid *grid) {
    return count_cells(grid);
}

static void pack(const kf_grid *grid, uint32_t *to) {
    store_rows(to, upright_rows(grid));
}

static void pack_turned(const kf_grid *grid, uint32_t *to) {
    store_rows(to, turned_rows(grid));
}

static void sift(matrix *live, const uint32_t *key, int right, uint32_t invert) {
    for (int row = 0; row < SIDE; row += 8) {
        __m256i good = slid_lanes(load(key + row), right) ^ _mm256_set1_epi32((int)invert);
        store(live->row + row, load(live->row + row) & good);
    }
}

static uint32_t occupied(const matrix *bits) {
    return occupied_rows((rows){{load(bits->row), load(bits->row + 8), load(bits->row + 16)}});
}

static uint32_t misfits(const uint32_t *key, int right, const matrix *window, const matrix *holes) {
    rows wrong;
    for (int v = 0; v < VECTORS; v++) {
        wrong.of[v] = (slid_lanes(load(key + 8 * v), right) & load(window->row + 8 * v)) ^
                      load(holes->row + 8 * v);
    }
    return occupied_rows(wrong);
}

bool kf_sieve_avx2(const kf_grid *key, const kf_grid *lock) {
    return sieve(key, lock);
}
