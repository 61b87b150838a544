// A grid as rows of bits in generic vectors: a 32-bit lane a row, bit c for column c. They have no
// movemask, and SSE2 has no lookup of bytes and no shift by lane, so this does without all three.
#ifndef KF_ROWS_PORTABLE_H
#define KF_ROWS_PORTABLE_H

#include "bits.h"

typedef uint8_t u8x16 __attribute__((vector_size(16)));
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef uint64_t u64x2 __attribute__((vector_size(16)));

// Picks lanes by number: those of `a`, and then those of `b`. gcc has clang's form only from 12 on.
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

enum { QUADS = SIDE / 4 };

KF_INLINE u32x4 load(const void *from) {
    u32x4 lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

KF_INLINE void store(void *to, u32x4 lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

KF_INLINE u32x4 all_lanes(uint32_t value) {
    return (u32x4){value, value, value, value};
}

KF_INLINE u32x4 reversed_lanes(u32x4 lanes) {
    return SHUFFLE(lanes, lanes, 3, 2, 1, 0);
}

KF_INLINE bool any(u32x4 lanes) {
    return (((u64x2)lanes)[0] | ((u64x2)lanes)[1]) != 0;
}

KF_INLINE uint32_t or_of_lanes(u32x4 lanes) {
    lanes |= SHUFFLE(lanes, lanes, 2, 3, 0, 1);
    return (lanes | SHUFFLE(lanes, lanes, 1, 0, 3, 2))[0];
}

// In each lane that is not 0, the bit of its row.
KF_INLINE u32x4 flagged(u32x4 bits, int row) {
    return (u32x4)(bits != 0) & (u32x4){1, 2, 4, 8} << row;
}

// Each of these takes from `a` and `b` in turn, from their low halves or their high ones.
KF_INLINE u32x4 zip_low_8(u32x4 a, u32x4 b) {
    return (u32x4)SHUFFLE((u8x16)a, (u8x16)b, //
                          0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

KF_INLINE u32x4 zip_high_8(u32x4 a, u32x4 b) {
    return (u32x4)SHUFFLE((u8x16)a, (u8x16)b, //
                          8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

KF_INLINE u32x4 zip_low_16(u32x4 a, u32x4 b) {
    return (u32x4)SHUFFLE((u16x8)a, (u16x8)b, 0, 8, 1, 9, 2, 10, 3, 11);
}

KF_INLINE u32x4 zip_high_16(u32x4 a, u32x4 b) {
    return (u32x4)SHUFFLE((u16x8)a, (u16x8)b, 4, 12, 5, 13, 6, 14, 7, 15);
}

// The bits of each byte in reverse order.
KF_INLINE u32x4 mirrored_bytes(u32x4 bits) {
    bits = (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    return (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
}

KF_INLINE u32x4 mirrored_lanes(u32x4 bits) {
    u16x8 halves = (u16x8)mirrored_bytes(bits);
    halves = halves << 8 | halves >> 8;
    return (u32x4)SHUFFLE(halves, halves, 1, 0, 3, 2, 5, 4, 7, 6);
}

// The bits in `mask` trade places with those `distance` above them.
KF_INLINE u64x2 swapped(u64x2 bits, uint64_t mask, int distance) {
    u64x2 differ = (bits ^ bits >> distance) & mask;
    return bits ^ differ ^ differ << distance;
}

// In each half of the vector, bit i of byte j becomes bit j of byte i.
KF_INLINE u32x4 transposed_blocks(u32x4 blocks) {
    u64x2 bits = swapped((u64x2)blocks, 0x00aa00aa00aa00aaU, 7);
    bits = swapped(bits, 0x0000cccc0000ccccU, 14);
    return (u32x4)swapped(bits, 0x00000000f0f0f0f0U, 28);
}

KF_INLINE int count_cells(const kf_grid *grid) {
    u8x16 sums = {0};
    KF_UNROLLED for (int at = 0; at < SIDE * SIDE; at += 16) {
        sums += (u8x16)load((const uint8_t *)grid->cell + at);
    }
    return sum_of_bytes(((u64x2)sums)[0] + ((u64x2)sums)[1]);
}

// Twenty rows of 24 bits. Plane p is byte p of every row: of the first 16 in head[p], and of the
// last four in tail[p].
typedef struct {
    u32x4 head[3];
    uint32_t tail[3];
} planes;

// After a quarter turn clockwise of the whole 20×20 frame. Doubling and adding eight rows of cells
// leaves eight bits of each column in a byte.
KF_INLINE planes turned_planes(const kf_grid *grid) {
    planes turned = {0};
    KF_UNROLLED for (int row = 0; row < SIDE; row++) {
        int p = (SIDE - 1 - row) / 8;
        turned.head[p] = (turned.head[p] + turned.head[p]) | load(grid->cell[row]);
        turned.tail[p] = 2 * turned.tail[p] + (uint32_t)load_cells(grid->cell[row] + 16, 4);
    }
    return turned;
}

// Each row's 24 bits in reverse order.
KF_INLINE planes mirrored_planes(planes from) {
    planes mirrored;
    u32x4 tails = mirrored_bytes((u32x4){from.tail[0], from.tail[1], from.tail[2]});
    KF_UNROLLED for (int p = 0; p < 3; p++) {
        mirrored.head[2 - p] = mirrored_bytes(from.head[p]);
        mirrored.tail[2 - p] = tails[p];
    }
    return mirrored;
}

// Bit i of row j becomes bit j of row i. Each block of 8×8 bits is transposed, and crosses the
// diagonal. The tails are only four rows, so the first two share a block:
//
//                  rows 0-7   8-15   16-19
//     plane 0            a0     a1      d0           a0   b0   c0
//     plane 1            b0     b1      d0     →     a1   b1   c1
//     plane 2            c0     c1      d1           d0   d0   d1
KF_INLINE planes transposed_planes(planes p) {
    u32x4 a = transposed_blocks(p.head[0]);
    u32x4 b = transposed_blocks(p.head[1]);
    u32x4 c = transposed_blocks(p.head[2]);
    u32x4 d = transposed_blocks((u32x4){p.tail[0], p.tail[1], p.tail[2]});
    return (planes){{SHUFFLE(a, b, 0, 1, 4, 5), SHUFFLE(a, b, 2, 3, 6, 7),
                     SHUFFLE(d, d >> 4, 0, 1, 4, 5) & 0x0f0f0f0f},
                    {c[0], c[2], d[2]}};
}

// Four rows in each vector.
KF_INLINE void quads_of(planes p, u32x4 quads[QUADS]) {
    const u32x4 zero = {0};
    u32x4 low = zip_low_8(p.head[0], p.head[1]);
    u32x4 high = zip_low_8(p.head[2], zero);
    quads[0] = zip_low_16(low, high);
    quads[1] = zip_high_16(low, high);
    low = zip_high_8(p.head[0], p.head[1]);
    high = zip_high_8(p.head[2], zero);
    quads[2] = zip_low_16(low, high);
    quads[3] = zip_high_16(low, high);
    low = zip_low_8((u32x4){p.tail[0]}, (u32x4){p.tail[1]});
    high = zip_low_8((u32x4){p.tail[2]}, zero);
    quads[4] = zip_low_16(low, high);
}

#endif
