// Shadows with no intrinsics: four rows of the key, at its four corners, in a generic vector.
//
// shadow.h holds the idea, its picture and its cost. As in shadow_neon.c, each row has a vector
// with a lane for each corner, and a conversion to float gives the outlines. Mirroring bits and
// gathering them take many steps here. So the key is mirrored while it still fits four vectors, and
// the test's results stay in bytes until some placement has passed.
#include "keyfit.h"

// The casts between vectors need a little-endian CPU. With no vector unit, the compiler makes of
// them more instructions than the skyline takes.
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || !(__SSE2__ || __ARM_NEON || __VSX__)
bool kf_skyline(const kf_grid *key, const kf_grid *lock);

bool kf_shadow_portable(const kf_grid *key, const kf_grid *lock) {
    return kf_skyline(key, lock);
}
#else
#include "rows_portable.h"
#include "shadow.h"

typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef float f32x4 __attribute__((vector_size(16)));

// Four rows of the lock, from `row` on.
KF_INLINE u32x4 holes_of(u32x4 bumps, int row, int n) {
    u32x4 on_lock = (u32x4)((i32x4){0, 1, 2, 3} + row < n);
    return bumps ^ (on_lock & ((1U << n) - 1));
}

KF_INLINE void clear_rows(uint32_t *to) {
    KF_UNROLLED for (int row = 0; row < ROWS; row += 4) {
        store(to + row, all_lanes(0));
    }
}

KF_INLINE extent pack_lock(const kf_grid *lock, two_grids *grids) {
    planes turned = turned_planes(lock);
    memcpy(grid_rows(grids, 0), &turned, sizeof turned); // for prepare_to_verify
    uint32_t *holes = grid_rows(grids, 1);
    u32x4 quads[QUADS];
    quads_of(turned, quads);
    u32x4 rows = {0};
    u32x4 columns = {0};
    store(holes + SIDE, rows);
    KF_UNROLLED for (int quad = 0; quad < QUADS; quad++) {
        u32x4 bits = holes_of(quads[quad] >> (SIDE - lock->size), 4 * quad, lock->size);
        store(holes + 4 * quad, bits);
        rows |= flagged(bits, 4 * quad);
        columns |= bits;
    }
    return (extent){or_of_lanes(rows), or_of_lanes(columns)};
}

KF_INLINE uint32_t upright_row(const kf_grid *grid, int row) {
    return row_bits(grid, row);
}

// A row has 20 bits, so this is exact.
KF_INLINE u32x4 as_float(u32x4 shadows) {
    return (u32x4) __builtin_convertvector((i32x4)shadows, f32x4);
}

typedef struct {
    u32x4 cells, position;
} outlines;

// Doubling a float's bits leaves the exponent in its top byte, and eight cells in the next.
KF_INLINE outlines outlines_of(const u32x4 floats[4]) {
    u8x16 tops[2];
    KF_UNROLLED for (int half = 0; half < 2; half++) {
        u16x8 a = (u16x8)(floats[2 * half] << 1);
        u16x8 b = (u16x8)(floats[2 * half + 1] << 1);
        tops[half] = (u8x16)SHUFFLE(a, b, 1, 3, 5, 7, 9, 11, 13, 15);
    }
    return (outlines){
        (u32x4)SHUFFLE(tops[0], tops[1], 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30),
        (u32x4)SHUFFLE(tops[0], tops[1], 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31),
    };
}

// Writes `bumps`. Each pair is two of the key's rows, each followed by its mirror image.
KF_INLINE void pack_key(const kf_grid *key, tables *t, u32x4 pairs[SIDE / 2]) {
    u32x4 quads[QUADS];
    u32x4 mirrored[QUADS];
    planes turned = turned_planes(key);
    quads_of(turned, quads);
    quads_of(mirrored_planes(turned), mirrored);
    KF_UNROLLED for (int quad = 0; quad < QUADS; quad++) {
        quads[quad] <<= 8; // so that they mirror each other in 32 bits
        store(grid_rows(&t->bumps, 0) + 4 * quad, quads[quad]);
        store(grid_rows(&t->bumps, 1) + 4 * (QUADS - 1 - quad), reversed_lanes(mirrored[quad]));
        pairs[2 * quad] = SHUFFLE(quads[quad], mirrored[quad], 0, 4, 1, 5);
        pairs[2 * quad + 1] = SHUFFLE(quads[quad], mirrored[quad], 2, 6, 3, 7);
    }
}

// A row at the four corners:    row r,    its mirror image,    that of row 19 - r,    row 19 - r
KF_INLINE u32x4 at_corners(const u32x4 pairs[SIDE / 2], int row) {
    u32x4 downward = pairs[row / 2];
    u32x4 upward = pairs[(SIDE - 1 - row) / 2];
    return row % 2 ? SHUFFLE(downward, upward, 2, 3, 5, 4) : SHUFFLE(downward, upward, 0, 1, 7, 6);
}

KF_INLINE void outline_key(const kf_grid *key, tables *t) {
    u32x4 pairs[SIDE / 2];
    pack_key(key, t, pairs);
    u32x4 shadows = {0};
    outlines latest;
    KF_UNROLLED for (int row = 0; row < SIDE; row += 4) {
        u32x4 floats[4];
        KF_UNROLLED for (int i = 0; i < 4; i++) {
            shadows |= at_corners(pairs, row + i);
            floats[i] = as_float(shadows);
        }
        latest = outlines_of(floats);
        store(t->position + row, latest.position);
        store(t->cells + row, latest.cells);
    }
    KF_UNROLLED for (int row = SIDE; row < 2 * SIDE; row += 4) {
        store(t->position + row, all_lanes(latest.position[3]));
        store(t->cells + row, all_lanes(latest.cells[3]));
    }
}

// From the float of a shadow, that of one with the same highest bit and every bit below it.
KF_INLINE u32x4 filled(u32x4 floats) {
    f32x4 highest = (f32x4)(floats & 0x7f800000);
    return (u32x4)(highest + highest - 1.0F);
}

// The floats are both ends of the FIRST shadow in each turn, and then of the LAST. Turns 2 and 3
// see the ends the other way round.
KF_INLINE void outline_lock(const uint32_t first[TURNS], extent holes, int n, tables *t) {
    u32x4 firsts = {first[0], first[1], first[2], first[3]};
    u32x4 mirrored = mirrored_lanes(firsts) >> (32 - n);
    u32x4 lasts = as_float((u32x4){holes.rows, mirrored_row(holes.rows) >> (SIDE - n), //
                                   holes.columns, mirrored_row(holes.columns) >> (SIDE - n)});
    u32x4 floats[4] = {
        as_float(SHUFFLE(firsts, mirrored, 0, 4, 1, 5)),
        as_float(SHUFFLE(mirrored, firsts, 2, 6, 3, 7)),
        lasts,
        SHUFFLE(lasts, lasts, 1, 0, 3, 2),
    };
    u32x4 on_lock[4] = {filled(floats[0]), filled(floats[1]), filled(floats[2]), filled(floats[3])};
    outlines ends = outlines_of(floats);
    u32x4 ignored = ~outlines_of(on_lock).cells;
    u32x4 wanted = ends.cells | ignored;
    // A turn's two ends are repeated, to meet the key's four corners.
    store(t->ignored[FIRST], zip_low_16(ignored, ignored));
    store(t->ignored[LAST], zip_high_16(ignored, ignored));
    store(t->wanted[FIRST], zip_low_16(wanted, wanted));
    store(t->wanted[LAST], zip_high_16(wanted, wanted));
    store(t->step, (u32x4)((u8x16)zip_high_16(ends.position, ends.position) -
                           (u8x16)zip_low_16(ends.position, ends.position)));
}

KF_INLINE u32x4 equal_bytes(u32x4 a, u32x4 b) {
    return (u32x4)((u8x16)a == (u8x16)b);
}

KF_INLINE u32x4 as_wanted(const tables *t, size_t row, int which, int turn) {
    return equal_bytes(load(t->cells + row) | t->ignored[which][turn],
                       all_lanes(t->wanted[which][turn]));
}

KF_INLINE u32x4 off_skyline(const tables *t, size_t row) {
    u32x4 position = load(t->position + row);
    u32x4 above = row ? load(t->position + row - 1) : SHUFFLE(all_lanes(0), position, 3, 4, 5, 6);
    return equal_bytes(position, above);
}

// Four rows of the key, from `first` on.
KF_INLINE u32x4 test_quad(const tables *t, size_t first, size_t depth, int turn) {
    u8x16 step = (u8x16)load(t->position + first + depth) - (u8x16)load(t->position + first);
    return equal_bytes((u32x4)step, all_lanes(t->step[turn])) & as_wanted(t, first, FIRST, turn) &
           as_wanted(t, first + depth, LAST, turn);
}

// A band's two quads share a vector, in which byte 4 × row + corner has bit 2 × turn + quad.
// Transposing and interleaving make that lane `turn`, with bit 16 × quad + 4 × row + corner.
KF_INLINE u32x4 by_turn(u32x4 band) {
    u32x4 bits = transposed_blocks(band);
    return zip_low_8(bits, SHUFFLE(bits, bits, 2, 3, 2, 3));
}

KF_INLINE uint32_t test_bands(tables *t, int bands, const size_t depth[TURNS]) {
    int quads = bands < BANDS ? 2 * bands : QUADS;
    u32x4 good[QUADS] = {0};
    KF_UNROLLED for (int turn = 0; turn < TURNS; turn++) {
        // Or gcc loads for all four turns at once, and runs out of registers.
        __asm__ volatile("" : "+m"(*t));
        KF_UNROLLED for (int quad = 0; quad < quads; quad++) {
            good[quad] |= test_quad(t, 4 * (size_t)quad, depth[turn], turn) &
                          0x01010101U << (2 * turn + quad % 2);
        }
    }
    u32x4 bytes[BANDS] = {0};
    KF_UNROLLED for (int quad = 0; quad < quads; quad++) {
        bytes[quad / 2] |= good[quad] & ~off_skyline(t, 4 * (size_t)quad);
    }
    if (!any(bytes[0] | bytes[1] | bytes[2])) {
        return 0;
    }
    u32x4 words = {0};
    KF_UNROLLED for (int band = 0; band < bands; band++) {
        u32x4 passed = by_turn(bytes[band]);
        store(t->passed[band], passed);
        words |= flagged(passed, TURNS * band);
    }
    return or_of_lanes(words);
}

// Transposing the turned lock leaves it upside down.
KF_INLINE void prepare_to_verify(const kf_grid *lock, int n, tables *t) {
    (void)lock;
    uint32_t *holes = grid_rows(&t->holes, 0);
    planes turned;
    memcpy(&turned, holes, sizeof turned);
    u32x4 quads[QUADS];
    quads_of(transposed_planes(turned), quads);
    KF_UNROLLED for (int quad = 0; quad < QUADS; quad++) {
        store(holes + 4 * quad, holes_of(reversed_lanes(quads[QUADS - 1 - quad]), 4 * quad, n));
    }
    store(holes + SIDE, all_lanes(0));
    store(grid_rows(&t->bumps, 0) + SIDE, all_lanes(0));
    store(grid_rows(&t->bumps, 1) + SIDE, all_lanes(0));
}

KF_INLINE bool fits(const uint32_t *bumps, int right, const uint32_t *holes, uint32_t window,
                    int bands) {
    int to_right = right > 0 ? right : 0;
    int to_left = to_right - right;
    u32x4 wrong = {0};
    KF_UNROLLED for (int row = 0; row < BAND * bands; row += 4) {
        wrong |= (load(bumps + row) << to_right >> to_left) ^ load(holes + row);
    }
    return !any(wrong & window);
}

bool kf_shadow_portable(const kf_grid *key, const kf_grid *lock) {
    return shadow(key, lock);
}
#endif
