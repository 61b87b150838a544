// The sieve in NEON: five vectors hold every placement of a turn.
//
// sieve.h holds the idea. NEON shifts either way by a signed count, but has no movemask: weights
// and additions gather bits instead.
#include "sieve.h"

#include <arm_neon.h>

static int count(const kf_grid *grid) {
    uint8x16_t sums = vdupq_n_u8(0);
    for (int at = 0; at < SIDE * SIDE; at += 16) {
        sums = vaddq_u8(sums, vld1q_u8((const uint8_t *)grid->cell + at));
    }
    return vaddlvq_u8(sums);
}

// Four rows at a time. Each cell is shifted to its bit of a byte, and three pairwise additions sum
// every eight: a row's columns 0-7 and 8-15 come from one load, 16-19 from another.
static void pack(const kf_grid *grid, uint32_t *to) {
    static const int8_t head_shifts[16] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    static const int8_t tail_shifts[16] = {8, 8, 8, 8, 0, 1, 2, 3, 8, 8, 8, 8, 8, 8, 8, 8};
    for (int row = 0; row < SIDE; row += 4) {
        uint8x16_t pairs[4];
        for (int i = 0; i < 4; i++) {
            const uint8_t *cells = grid->cell[row + i];
            uint8x16_t tail = vcombine_u8(vld1_u8(cells + 12), vdup_n_u8(0));
            pairs[i] = vpaddq_u8(vshlq_u8(vld1q_u8(cells), vld1q_s8(head_shifts)),
                                 vshlq_u8(tail, vld1q_s8(tail_shifts)));
        }
        uint8x16_t bytes = vpaddq_u8(vpaddq_u8(pairs[0], pairs[1]), vpaddq_u8(pairs[2], pairs[3]));
        vst1q_u32(to + row, vreinterpretq_u32_u8(bytes));
    }
}

// Doubling and adding eight rows of cells leaves eight bits of each column in a byte, and a store
// that interleaves four vectors makes rows of those bytes. Columns 4 to 19 overlap 0 to 15.
static void pack_turned(const kf_grid *grid, uint32_t *to) {
    for (int first = 0; first <= SIDE - 16; first += SIDE - 16) {
        uint8x16x4_t planes = {{vdupq_n_u8(0), vdupq_n_u8(0), vdupq_n_u8(0), vdupq_n_u8(0)}};
        for (int row = 0; row < SIDE; row++) {
            uint8x16_t *plane = &planes.val[(SIDE - 1 - row) / 8];
            *plane = vaddq_u8(vaddq_u8(*plane, *plane), vld1q_u8(grid->cell[row] + first));
        }
        vst4q_u8((uint8_t *)(to + first), planes);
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

// In each lane that is not 0, the bit of its row.
static uint32x4_t flagged(uint32x4_t bits, int row) {
    static const uint32_t lanes[4] = {1, 2, 4, 8};
    return vandq_u32(vtstq_u32(bits, bits), vshlq_u32(vld1q_u32(lanes), vdupq_n_s32(row)));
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
