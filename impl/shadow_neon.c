// Shadows in NEON: four rows of the key, at its four corners, in one comparison of bytes.
//
// shadow.h holds the idea, its picture and its cost. NEON has registers enough to give each row a
// vector, with a lane for each corner, so the shadows are one OR a row. A conversion to float gives
// their outlines: the exponent is the position, and the mantissa starts with the cells.
#include "keyfit.h"
#include "rows_neon.h"
#include "shadow.h"

KF_INLINE uint32x4_t mirrored_lanes(uint32x4_t lanes) {
    return vreinterpretq_u32_u8(vrbitq_u8(vrev32q_u8(vreinterpretq_u8_u32(lanes))));
}

KF_INLINE uint32x4_t reversed_lanes(uint32x4_t lanes) {
    return vrev64q_u32(vextq_u32(lanes, lanes, 2));
}

KF_INLINE uint8x16_t load_bytes(const uint32_t *words) {
    return vreinterpretq_u8_u32(vld1q_u32(words));
}

KF_INLINE void store_bytes(uint32_t *words, uint8x16_t bytes) {
    vst1q_u32(words, vreinterpretq_u32_u8(bytes));
}

KF_INLINE uint8x16_t all_lanes(uint32_t word) {
    return vreinterpretq_u8_u32(vdupq_n_u32(word));
}

// Each byte is all ones or all zeros, and becomes a bit. Two vectors make one lane.
KF_INLINE uint32x4_t as_bits(const uint8x16_t masks[8]) {
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201U));
    uint8x16_t pairs[4];
    KF_UNROLLED for (int i = 0; i < 4; i++) {
        pairs[i] = vpaddq_u8(vandq_u8(masks[2 * i], weights), vandq_u8(masks[2 * i + 1], weights));
    }
    return vreinterpretq_u32_u8(
        vpaddq_u8(vpaddq_u8(pairs[0], pairs[1]), vpaddq_u8(pairs[2], pairs[3])));
}

// Four rows of the lock, from `row` on.
KF_INLINE uint32x4_t holes_of(uint32x4_t bumps, int row, int n) {
    static const int32_t numbers[SIDE] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,
                                          10, 11, 12, 13, 14, 15, 16, 17, 18, 19};
    uint32x4_t on_lock = vcltq_s32(vld1q_s32(numbers + row), vdupq_n_s32(n));
    return veorq_u32(bumps, vandq_u32(on_lock, vdupq_n_u32((1U << n) - 1)));
}

KF_INLINE void clear_rows(uint32_t *to) {
    KF_UNROLLED for (int row = 0; row < ROWS; row += 4) {
        vst1q_u32(to + row, vdupq_n_u32(0));
    }
}

KF_INLINE extent pack_lock(const kf_grid *lock, two_grids *grids) {
    uint32_t *holes = grid_rows(grids, 1);
    uint32x4_t quads[QUADS];
    turned_quads(lock, quads);
    uint32x4_t rows = vdupq_n_u32(0);
    uint32x4_t columns = rows;
    vst1q_u32(holes + SIDE, rows);
    KF_UNROLLED for (int quad = 0; quad < QUADS; quad++) {
        uint32x4_t bumps = vshlq_u32(quads[quad], vdupq_n_s32(lock->size - SIDE));
        uint32x4_t bits = holes_of(bumps, 4 * quad, lock->size);
        vst1q_u32(holes + 4 * quad, bits);
        rows = vorrq_u32(rows, flagged(bits, 4 * quad));
        columns = vorrq_u32(columns, bits);
    }
    uint64_t two = vget_lane_u64(
        vreinterpret_u64_u32(vorr_u32(vget_low_u32(columns), vget_high_u32(columns))), 0);
    return (extent){vaddvq_u32(rows), (uint32_t)(two | two >> 32)};
}

KF_INLINE uint32_t upright_row(const kf_grid *grid, int row) {
    return row_bits(grid, row);
}

// From four rows at each corner, to four corners in each row.
KF_INLINE void by_row(uint32x4_t a, uint32x4_t b, uint32x4_t c, uint32x4_t d, uint32x4_t rows[4]) {
    uint32x4x2_t even = vzipq_u32(a, c);
    uint32x4x2_t odd = vzipq_u32(b, d);
    KF_UNROLLED for (int half = 0; half < 2; half++) {
        rows[2 * half] = vzip1q_u32(even.val[half], odd.val[half]);
        rows[2 * half + 1] = vzip2q_u32(even.val[half], odd.val[half]);
    }
}

typedef struct {
    uint8x16_t cells, position;
} outlines;

KF_INLINE outlines outlines_of(const uint32x4_t shadows[4]) {
    uint16x4_t tops[4];
    KF_UNROLLED for (int row = 0; row < 4; row++) {
        tops[row] = vshrn_n_u32(vreinterpretq_u32_f32(vcvtq_f32_u32(shadows[row])), 15);
    }
    uint8x16x2_t bytes = vuzpq_u8(vreinterpretq_u8_u16(vcombine_u16(tops[0], tops[1])),
                                  vreinterpretq_u8_u16(vcombine_u16(tops[2], tops[3])));
    return (outlines){bytes.val[0], bytes.val[1]};
}

KF_INLINE void outline_key(const kf_grid *key, tables *t) {
    uint32x4_t quads[QUADS];
    turned_quads(key, quads);
    uint32x4_t above = vdupq_n_u32(0);
    outlines latest = {all_lanes(0), all_lanes(0)};
    KF_UNROLLED for (int quad = 0; quad < QUADS; quad++) {
        uint32x4_t upward = reversed_lanes(quads[QUADS - 1 - quad]);
        uint32x4_t half_turn = mirrored_lanes(upward);
        vst1q_u32(grid_rows(&t->bumps, 0) + 4 * quad, quads[quad]);
        vst1q_u32(grid_rows(&t->bumps, 1) + 4 * quad, half_turn);
        uint32x4_t shadows[4];
        by_row(quads[quad], mirrored_lanes(quads[quad]), half_turn, upward, shadows);
        KF_UNROLLED for (int row = 0; row < 4; row++) {
            shadows[row] = above = vorrq_u32(above, shadows[row]);
        }
        latest = outlines_of(shadows);
        store_bytes(t->position + 4 * quad, latest.position);
        store_bytes(t->cells + 4 * quad, latest.cells);
    }
    KF_UNROLLED for (int row = SIDE; row < 2 * SIDE; row += 4) {
        vst1q_u32(t->position + row, vdupq_laneq_u32(vreinterpretq_u32_u8(latest.position), 3));
        vst1q_u32(t->cells + row, vdupq_laneq_u32(vreinterpretq_u32_u8(latest.cells), 3));
    }
}

// Writes what the lock wants of its FIRST or LAST shadows, a turn in each lane, and returns their
// positions. Turns 2 and 3 see them mirrored.
KF_INLINE uint8x16_t want(uint32x4_t shadows, int which, int n, tables *t) {
    uint32x4_t mirrored = vshlq_u32(mirrored_lanes(shadows), vdupq_n_s32(n - 32));
    uint32x4_t high = vcombine_u32(vget_low_u32(shadows), vget_high_u32(mirrored));
    uint32x4_t low = vcombine_u32(vget_low_u32(mirrored), vget_high_u32(shadows));
    uint32x4_t turns[TURNS];
    by_row(high, low, high, low, turns);
    outlines holes = outlines_of(turns);
    // Bit b is followed by b cells of the lock, and a shift by -b is to the right.
    uint8x16_t ignored =
        vshlq_u8(vdupq_n_u8(0xff), vreinterpretq_s8_u8(vsubq_u8(vdupq_n_u8(BIAS), holes.position)));
    store_bytes(t->ignored[which], ignored);
    store_bytes(t->wanted[which], vorrq_u8(holes.cells, ignored));
    return holes.position;
}

KF_INLINE void outline_lock(const uint32_t first[TURNS], extent holes, int n, tables *t) {
    uint32x4_t last =
        vreinterpretq_u32_u64(vdupq_n_u64(holes.rows | (uint64_t)holes.columns << 32));
    uint8x16_t from = want(vld1q_u32(first), FIRST, n, t);
    store_bytes(t->step, vsubq_u8(want(last, LAST, n, t), from));
}

KF_INLINE uint8x16_t as_wanted(const tables *t, size_t row, int which, int turn) {
    return vceqq_u8(vorrq_u8(load_bytes(t->cells + row), all_lanes(t->ignored[which][turn])),
                    all_lanes(t->wanted[which][turn]));
}

KF_INLINE uint8x16_t on_skyline(const tables *t, size_t row) {
    uint8x16_t earlier = row ? load_bytes(t->position + row - 4) : all_lanes(0);
    uint8x16_t position = load_bytes(t->position + row);
    return vcgtq_u8(position, vextq_u8(earlier, position, 12));
}

// Four rows of the key, from `first` on.
KF_INLINE uint8x16_t test_quad(const tables *t, size_t first, size_t depth, int turn) {
    uint8x16_t stepped = vaddq_u8(load_bytes(t->position + first), all_lanes(t->step[turn]));
    return vandq_u8(
        vandq_u8(vceqq_u8(stepped, load_bytes(t->position + first + depth)), on_skyline(t, first)),
        vandq_u8(as_wanted(t, first, FIRST, turn), as_wanted(t, first + depth, LAST, turn)));
}

KF_INLINE uint32_t test_bands(tables *t, int bands, const size_t depth[TURNS]) {
    uint32x4_t words = vdupq_n_u32(0);
    KF_UNROLLED for (int band = 0; band < bands; band++) {
        uint8x16_t good[2 * TURNS];
        KF_UNROLLED for (int i = 0; i < 2 * TURNS; i++) {
            int first = BAND * band + 4 * (i % 2);
            good[i] =
                first < SIDE ? test_quad(t, (size_t)first, depth[i / 2], i / 2) : all_lanes(0);
        }
        uint32x4_t passed = as_bits(good);
        vst1q_u32(t->passed[band], passed);
        words = vorrq_u32(words, flagged(passed, TURNS * band));
    }
    return vaddvq_u32(words);
}

KF_INLINE void prepare_to_verify(const kf_grid *lock, int n, tables *t) {
    const uint32x4_t zero = vdupq_n_u32(0);
    uint32_t *holes = grid_rows(&t->holes, 0);
    KF_UNROLLED for (int row = 0; row < SIDE; row += 4) {
        vst1q_u32(holes + row, holes_of(upright_quad(lock, row), row, n));
    }
    vst1q_u32(holes + SIDE, zero);
    vst1q_u32(grid_rows(&t->bumps, 0) + SIDE, zero);
    vst1q_u32(grid_rows(&t->bumps, 1) + SIDE, zero);
}

KF_INLINE bool fits(const uint32_t *bumps, int right, const uint32_t *holes, uint32_t window,
                    int bands) {
    uint32x4_t wrong = vdupq_n_u32(0);
    KF_UNROLLED for (int row = 0; row < BAND * bands; row += 4) {
        uint32x4_t placed = vshlq_u32(vld1q_u32(bumps + row), vdupq_n_s32(right));
        wrong = vorrq_u32(wrong, veorq_u32(placed, vld1q_u32(holes + row)));
    }
    return !vmaxvq_u32(vandq_u32(wrong, vdupq_n_u32(window)));
}

bool kf_shadow_neon(const kf_grid *key, const kf_grid *lock) {
    return shadow(key, lock);
}
