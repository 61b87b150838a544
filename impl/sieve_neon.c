// The sieve in NEON: five vectors hold every placement of a turn.
//
// sieve.h holds the idea, and rows_neon.h turns cells into rows of bits. NEON shifts either way by
// a signed count.
#include "rows_neon.h"
#include "sieve.h"

static int count(const kf_grid *grid) {
    return count_cells(grid);
}

static void pack(const kf_grid *grid, uint32_t *to) {
    for (int row = 0; row < SIDE; row += 4) {
        vst1q_u32(to + row, upright_quad(grid, row));
    }
}

static void pack_turned(const kf_grid *grid, uint32_t *to) {
    uint32x4_t quads[QUADS];
    turned_quads(grid, quads);
    for (int quad = 0; quad < QUADS; quad++) {
        vst1q_u32(to + 4 * quad, quads[quad]);
    }
}

static uint32x4_t slid_rows(const uint32_t *key, int right) {
    return vshlq_u32(vld1q_u32(key), vdupq_n_s32(right));
}

static void sift(matrix *live, const uint32_t *key, int right, uint32_t invert) {
    for (int row = 0; row < SIDE; row += 4) {
        uint32x4_t good = veorq_u32(slid_rows(key + row, right), vdupq_n_u32(invert));
        vst1q_u32(live->row + row, vandq_u32(vld1q_u32(live->row + row), good));
    }
}

static uint32_t occupied(const matrix *bits) {
    uint32x4_t flags = vdupq_n_u32(0);
    for (int row = 0; row < SIDE; row += 4) {
        flags = vorrq_u32(flags, flagged(vld1q_u32(bits->row + row), row));
    }
    return vaddvq_u32(flags);
}

static uint32_t misfits(const uint32_t *key, int right, const matrix *window, const matrix *holes) {
    uint32x4_t flags = vdupq_n_u32(0);
    for (int row = 0; row < SIDE; row += 4) {
        uint32x4_t seen = vandq_u32(slid_rows(key + row, right), vld1q_u32(window->row + row));
        flags = vorrq_u32(flags, flagged(veorq_u32(seen, vld1q_u32(holes->row + row)), row));
    }
    return vaddvq_u32(flags);
}

bool kf_sieve_neon(const kf_grid *key, const kf_grid *lock) {
    return sieve(key, lock);
}
