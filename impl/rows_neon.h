// A grid as rows of bits in NEON vectors: a 32-bit lane a row, bit c for column c. NEON has no
// movemask, so weights and additions gather bits instead.
#ifndef KF_ROWS_NEON_H
#define KF_ROWS_NEON_H

#include "bits.h"

#include <arm_neon.h>

enum { QUADS = SIDE / 4 };

KF_INLINE int count_cells(const kf_grid *grid) {
    uint8x16_t sums = vdupq_n_u8(0);
    KF_UNROLLED for (int at = 0; at < SIDE * SIDE; at += 16) {
        sums = vaddq_u8(sums, vld1q_u8((const uint8_t *)grid->cell + at));
    }
    return vaddlvq_u8(sums);
}

// Four rows, from `row` on. Each cell is shifted to its bit of a byte, and three pairwise additions
// sum every eight: a row's columns 0-7 and 8-15 come from one load, 16-19 from another.
KF_INLINE uint32x4_t upright_quad(const kf_grid *grid, int row) {
    static const int8_t head_shifts[16] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    static const int8_t tail_shifts[16] = {8, 8, 8, 8, 0, 1, 2, 3, 8, 8, 8, 8, 8, 8, 8, 8};
    uint8x16_t pairs[4];
    KF_UNROLLED for (int i = 0; i < 4; i++) {
        const uint8_t *cells = grid->cell[row + i];
        uint8x16_t tail = vcombine_u8(vld1_u8(cells + 12), vdup_n_u8(0));
        pairs[i] = vpaddq_u8(vshlq_u8(vld1q_u8(cells), vld1q_s8(head_shifts)),
                             vshlq_u8(tail, vld1q_s8(tail_shifts)));
    }
    return vreinterpretq_u32_u8(
        vpaddq_u8(vpaddq_u8(pairs[0], pairs[1]), vpaddq_u8(pairs[2], pairs[3])));
}

// Sixteen columns, from `first` on, as rows. Shifting in eight rows of cells leaves eight bits of
// each column in a byte: byte c of planes[p] is byte p of the new row c.
KF_INLINE void turned_columns(const kf_grid *grid, int first, uint32x4_t quads[4]) {
    uint8x16_t planes[3];
    KF_UNROLLED for (int row = 0; row < SIDE; row++) {
        uint8x16_t cells = vld1q_u8(grid->cell[row] + first);
        int bit = SIDE - 1 - row;
        planes[bit / 8] = row == 0 || bit % 8 == 7 ? cells : vsliq_n_u8(cells, planes[bit / 8], 1);
    }
    uint8x16x2_t low = vzipq_u8(planes[0], planes[1]);
    uint8x16x2_t high = vzipq_u8(planes[2], vdupq_n_u8(0));
    KF_UNROLLED for (int half = 0; half < 2; half++) {
        uint16x8x2_t rows =
            vzipq_u16(vreinterpretq_u16_u8(low.val[half]), vreinterpretq_u16_u8(high.val[half]));
        quads[2 * half] = vreinterpretq_u32_u16(rows.val[0]);
        quads[2 * half + 1] = vreinterpretq_u32_u16(rows.val[1]);
    }
}

// After a quarter turn clockwise of the whole 20×20 frame. Columns 4 to 19 overlap 0 to 15.
KF_INLINE void turned_quads(const kf_grid *grid, uint32x4_t quads[QUADS]) {
    turned_columns(grid, SIDE - 16, quads + 1);
    turned_columns(grid, 0, quads);
}

// In each lane that is not 0, the bit of its row.
KF_INLINE uint32x4_t flagged(uint32x4_t bits, int row) {
    static const uint32_t lanes[4] = {1, 2, 4, 8};
    return vandq_u32(vtstq_u32(bits, bits), vshlq_u32(vld1q_u32(lanes), vdupq_n_s32(row)));
}

#endif
