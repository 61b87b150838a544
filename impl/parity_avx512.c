// Test 64 placements at once by the parities of their rows and columns, then verify just one.
//
// As in skyline.c, a corner of the key lies on the lock. So the holes are a crop of the key: all
// that lies between that corner and two cuts, which fall on the lock's far edges. A bump of the
// corner's skyline fills a hole near the same corner of the lock, and that fixes the cuts:
//
//     key, cut after row 3 and column 3          lock
//       . . . S | . #     1                      # # # # # #
//       . . . # | # .     1                      # # # # # #
//       . S # . | . #     0   the parity         # # # # # .     1
//       S . # # | . .     1   of each row        # # # # # .     1
//       --------+                                # # # . . #     0
//       # . . #   # .                            # # . # . .     1
//       . # . .   . #
//       1 1 0 1   and of each column                 1 1 0 1
//
// A crop's parities are lookups in running XORs of the key's rows and columns. Folded to eight bits
// an axis, they make a placement one byte, so a vector tests 16 bumps in four turns. A wrong crop
// passes only if it is wrong in four cells or more, or in two that are 0, 8 or 16 apart each way.
//
// O(16 · M) placements are tested. For 98 random puzzles in 100, one vector holds them all and one
// verification settles it, with no branch between. A diagonal line can need three vectors and
// 2 · M verifications, and no search has found a key that needs many more.
//
// bytes_avx512.h names the instructions, and planes_avx512.h draws how a grid fills one vector.
#define KF_NEEDS_ICELAKE
#include "keyfit.h"
#include "planes_avx512.h"

// A corner is the top left one, plus either or both of BOTTOM and RIGHT. So is a turn: it flips
// those axes of the lock, and if it flips just one, it also swaps them.
//
//     corners    0 2        turn          0    1    2    3
//                1 3        the key's Y   Y    X   -X   -Y    runs along this axis of the lock
//                           the key's X   X   -Y    Y   -X
enum { Y, X };
enum { BOTTOM = 1 << Y, RIGHT = 1 << X };
enum { CORNERS = 4, TURNS = 4, BATCH = LANES / TURNS, MOST_BATCHES = LANES / BATCH };

// A vector of placements has a batch of bumps, each in four turns. A table by corner is the same,
// with the key's corners in place of each four bumps:
//
//     turn      0 1 2 3   0 1 2 3   0 1 2 3   0 1 2 3   0 1 2 3   …
//     bump      0 0 0 0   1 1 1 1   2 2 2 2   3 3 3 3   4 4 4 4   …   15
//     corner    0 0 0 0   1 1 1 1   2 2 2 2   3 3 3 3   0 0 0 0   …    3
#define TURN (LANE % TURNS)
#define CORNER (LANE / TURNS % CORNERS)

// How an axis of the key lies on the lock, in each lane's turn.
#define SWAPS ((TURN ^ TURN >> 1) & 1)
#define LOCK_AXIS(axis) ((uint8_t)(axis) ^ SWAPS)
#define FLIPS(axis) (TURN >> LOCK_AXIS(axis) & 1)

// A cut is the last cell of a crop that starts at 0, or FAR plus the first of one that ends at 19.
enum { FAR = LANES };

// The cells of a line that each cut leaves in the crop, at cut + 20 × plane.
#define NEAR_CROP(lane, ...) IN_PLANE((lane) / SIDE, CELLS(0, (lane) % SIDE + 1))
#define FAR_CROP(lane, ...) IN_PLANE((lane) / SIDE, CELLS((lane) % SIDE, SIDE))
static const pair crops = {{{LIST_64(NEAR_CROP, 0, )}, {LIST_64(FAR_CROP, 0, )}}};

// Hides these bits from the compiler, which then cannot keep them in a mask register, branch on
// them early, or use what it knows of them.
KF_INLINE uint64_t in_register(uint64_t bits) {
    __asm__("" : "+r"(bits));
    return bits;
}

// The key's side: the skylines.

// The bumps of all four, a lane each. A row has its corner in its top two bits. On the right, a
// column is counted back from -1, and so is 20 too little.
typedef struct {
    bytes at[2];
    int count;
    bytes least; // as from least_gaps
} skylines;

// A gap is the number of cells from one end of a row to its first bump, and 20 or more if it has
// none. The 40 gaps are packed into two vectors, in the order that costs least.
KF_INLINE pair gaps_of(row_words rows) {
    __m512i first = (__m512i)leading_zeros(rows.sixteen[0]);
    __m512i second = (__m512i)leading_zeros(rows.sixteen[1]);
    bytes third = leading_zeros(rows.sixteen[2] | 1U << (31 - SIDE));
    return (pair){{(bytes)_mm512_packus_epi32(first, second), third}};
}

// Finds them again. A row that is off the key has a gap of exactly 20.
KF_INLINE bytes gaps_at(pair gaps, bytes row, bytes is_right) {
    bytes word = WHERE(row < SIDE, row + SIDE * is_right, ROW_WORDS);
    bytes packed_lane = 16 * (word / 4 % 4) + 8 * (word / 16) + 2 * (word % 4);
    return arranged_pair(gaps, WHERE(word < 32, packed_lane, LANES + 4 * (word - 32)));
}

// Lane 16 × corner + depth is the least gap, on that corner's side, in that many rows from it.
KF_INLINE bytes least_gaps(pair gaps) {
    bytes corner = LANE / 16;
    bytes depth = LANE % 16;
    bytes least = gaps_at(gaps, WHERE(corner & BOTTOM, SIDE - depth, depth - 1), corner / RIGHT);
    KF_UNROLLED for (uint8_t step = 1; step < 16; step *= 2) {
        least = least_of(least, arranged_in_sixteens(least, WHERE(depth < step, 0, depth - step)));
    }
    return least;
}

// Rows deeper than 15 make do with that depth, which can only let in a few bumps too many.
KF_INLINE bytes lane_of_least(bytes corner, bytes depth) {
    return 16 * corner + WHERE(depth < 15, depth, 15);
}

// A row's first bump is on a skyline if its gap is less than that of every row nearer the corner.
// There are 80 such questions, and each side of the key has 32 lanes for its 40:
//
//     lane                     0 … 11    12 … 19    20 … 31
//     row, from the top        0 … 11    12 … 19
//     row, from the bottom                0 …  7     8 … 19
//
// Two rows can share a lane, because the one with the smaller gap hides the other.
KF_INLINE skylines skylines_of(row_words rows) {
    bytes is_right = LANE / 32;
    bytes top_corner = RIGHT * is_right;
    bytes bottom_corner = top_corner + BOTTOM;
    bytes top_row = LANE % 32;
    bytes bottom_row = top_row - 12;

    pair gaps = gaps_of(rows);
    bytes least = least_gaps(gaps);
    bytes top_gap = gaps_at(gaps, top_row, is_right);
    bytes bottom_gap = gaps_at(gaps, bottom_row, is_right);
    uint64_t is_bottom = lanes_below(bottom_gap, top_gap);
    bytes gap = least_of(top_gap, bottom_gap);
    bytes nearer = selected(is_bottom, lane_of_least(bottom_corner, SIDE - 1 - bottom_row),
                            lane_of_least(top_corner, top_row));
    uint64_t seen = lanes_below(gap, lookup(least, nearer));

    bytes row = selected(is_bottom, 64 * bottom_corner + bottom_row, 64 * top_corner + top_row);
    bytes column = gap ^ mask_of(is_right);
    bytes spare_row = hidden(all_bytes(2 * SIDE)); // so far down that no cut is on the key
    return (skylines){{compressed(seen, row, spare_row), compressed(seen, column, column)},
                      __builtin_popcountll(seen),
                      least};
}

// The lock's side: a hole for each corner, and the parities.

// Lane 16 × corner of each half is the row, or the column, of a hole that only a skyline bump can
// fill: the top or bottom hole of the first or last column that has any.
KF_INLINE pair corner_holes(bytes holes) {
    bytes corner = LANE / 16;
    uint32_t columns = occupied_lines(in_register(lanes_sharing_bits(holes, holes)));
    int first_and_last = lowest_bit(columns) | highest_bit(columns) << 8;
    bytes column = arranged_in_sixteens((bytes)_mm512_set1_epi32(first_and_last), corner / RIGHT);

    // A word for each plane, filled with its byte of that column, keeps the cells of that plane.
    // The OR of the three is the column, with row 0 at the top.
    bytes plane = LANE / 4 % 4;
    words of_plane = EVERY_THIRD(0) << 8 >> ((words)plane & 255);
    __m512i thirds = (__m512i)((words)lookup(holes, column + SIDE * plane) & of_plane);
    words cells =
        (words)(thirds | _mm512_shuffle_epi32(thirds, 1) | _mm512_shuffle_epi32(thirds, 2));
    // For a bottom corner, only the lowest bit stays.
    cells &= -cells | (words)hidden(~mask_of(corner & BOTTOM));
    return (pair){{leading_zeros(cells), column}};
}

// Lane 16 × the lock's axis + 8 × flips + start % 8 is the parities that a crop must have there.
KF_INLINE bytes wanted_parities(bytes holes) {
    bytes lock_axis = LANE / 16 % 2;
    bytes flips = LANE / 8 % 2;
    bytes start = LANE % 8;

    // Each block becomes the holes folded both ways to 8×8, with a byte for each column.
    bytes order = WHERE(flips, 7 - LANE % 8, LANE % 8);
    bytes columns = holes ^ ROTATED(holes, SIDE) ^ ROTATED(holes, 2 * SIDE);
    bytes block = arranged(columns, order) ^ arranged(columns, order + 8) ^
                  (arranged(columns, order + 16) & hidden((bytes)(order + 16 < SIDE)));
    // Transposed, it has a byte for each row. Either way, the parity of each byte is one bit.
    block = blended(hidden(mask_of(lock_axis)), block, multiplied(block, 128 >> order));
    bytes parities = multiplied(block, hidden(all_bytes(255)));
    // A slide rotates those bits.
    bytes rotation = WHERE(flips, BACKWARD + 1 - start, start - FORWARD) % 8;
    return (bytes)_mm512_multishift_epi64_epi8((__m512i)rotation, (__m512i)parities);
}

// The two together. Arrays of two are by the key's axis, except for `starts`.

typedef struct {
    int n;
    bytes window, holes; // all the lock's cells, and its holes, packed by columns
    bytes wanted;
    pair bumps;   // packed by columns and by rows, so that the cells of a line run along Y and X
    pair sums[2]; // the running sums of each
    skylines sky;
    bytes to_start[2], to_cut[2]; // by corner: what to add to a bump
} puzzle;

// One batch.
typedef struct {
    bytes bump[2], cut[2], start[2];
} placements;

// Its starts again, by the lock's axis, for looking at one lane.
typedef union {
    bytes all[2];
    uint8_t of[2][LANES];
} starts;

// When a bump fills a hole, the placement along one axis of the key is:
//
//                              straight                     flipped
//     start, on the strip      FORWARD + bump - hole        BACKWARD - bump - hole
//     cut, for a near corner   bump - hole + (N - 1)        bump + hole
//     cut, for a far corner    bump - hole + FAR            bump + hole - (N - 1) + FAR
//
// This works out all but the bump. A -x is written ~x, with the missing 1 added to a constant.
KF_INLINE void aim_at_holes(puzzle *p) {
    pair holes = corner_holes(p->holes);
    bytes lock_corner = WHERE(SWAPS, CORNER / 2 + CORNER % 2 * 2, CORNER) ^ TURN;
    KF_UNROLLED for (int axis = Y; axis <= X; axis++) {
        bytes flips = FLIPS(axis);
        bytes is_far = CORNER >> axis & 1;
        bytes excess = axis == Y ? 64 * CORNER : -(SIDE * is_far); // in a skyline's coordinates
        bytes hole = arranged_pair(holes, LANES * LOCK_AXIS(axis) + 16 * lock_corner);

        bytes strip = WHERE(SWAPS & LOCK_AXIS(axis), STRIP, 0); // the lines are the key's rows
        p->to_start[axis] = strip + WHERE(flips, BACKWARD + 1 + excess, FORWARD - excess) - hole;

        bytes past_edge = hole - (all_bytes(p->n - 1) & hidden((bytes)(is_far == flips)));
        p->to_cut[axis] = (past_edge ^ ~mask_of(flips)) + (1 - flips + FAR * is_far - excess);
    }
}

// A bump's four lanes are a word, so its corner picks a word of the table.
KF_INLINE bytes by_corner(bytes table, bytes row) {
    return (bytes)_mm512_permutevar_ps((__m512)table, (__m512i)((words)row >> 6));
}

KF_INLINE placements batch_of(const puzzle *p, int first_bump) {
    bytes which = hidden(LANE / TURNS) + all_bytes(first_bump);
    placements b = {.bump = {lookup(p->sky.at[Y], which), lookup(p->sky.at[X], which)}};
    KF_UNROLLED for (int axis = Y; axis <= X; axis++) {
        b.cut[axis] = b.bump[axis] + by_corner(p->to_cut[axis], b.bump[Y]);
        b.start[axis] = (b.bump[axis] ^ -FLIPS(axis)) + by_corner(p->to_start[axis], b.bump[Y]);
    }
    return b;
}

// The bits in which a crop's folded parities, along one axis, are not those of the holes. The cut
// on the other axis says which lines are summed, and the cut on this one which of their cells.
KF_INLINE bytes wrong_parities(const puzzle *p, placements b, int axis) {
    bytes form = 16 * LOCK_AXIS(axis) + 8 * FLIPS(axis);
    bytes wrong = lookup(p->wanted, form | b.start[axis] % 8);
    KF_UNROLLED for (int plane = 0; plane < PLANES; plane++) {
        bytes first = all_bytes(SIDE * plane);
        bytes summed = lookup_pair(p->sums[axis], first + b.cut[!axis]);
        wrong = xor_and(wrong, summed, lookup_pair(crops, first + b.cut[axis]));
    }
    return wrong;
}

// The lanes whose crop has the parities of the holes.
KF_INLINE uint64_t test_batch(const puzzle *p, placements b, starts *out) {
    out->all[Y] = blended(-SWAPS, b.start[X], b.start[Y]);
    out->all[X] = blended(-SWAPS, b.start[Y], b.start[X]);

    // The key's corner is on the lock if both cuts, less any FAR, are below N.
    __m512i cuts = _mm512_set1_epi64((1 << p->n) - 1);
    uint64_t on_lock = _mm512_bitshuffle_epi64_mask(cuts, (__m512i)b.cut[Y]);
    on_lock = _mm512_mask_bitshuffle_epi64_mask(on_lock, cuts, (__m512i)b.cut[X]);
    bytes wrong = wrong_parities(p, b, Y) | wrong_parities(p, b, X);
    return _mm512_mask_testn_epi8_mask(on_lock, (__m512i)wrong, (__m512i)wrong);
}

// Verifies one placement. It opens the lock if this is 0.
KF_INLINE uint64_t misfits(const puzzle *p, const starts *batch, size_t lane) {
    bytes bumps = placed(p->bumps, batch->of[X][lane], batch->of[Y][lane]);
    return lanes_sharing_bits(bumps ^ p->holes, p->window);
}

// Parities are blind to a key made of 2×2 squares, so that nearly all its placements can pass. This
// second test bounds them. The hole that a bump fills is in the lock's first or last column of
// holes, so the crop must be empty on that side of the bump. These lanes fail that.
KF_INLINE uint64_t overshadowed(const puzzle *p, placements b) {
    bytes empty[2]; // how many rows and columns that is, from the key's corner
    KF_UNROLLED for (int axis = Y; axis <= X; axis++) {
        bytes is_far = (bytes)(b.cut[axis] >= FAR);
        bytes whole_crop = WHERE(is_far, FAR + SIDE - b.cut[axis], b.cut[axis] + 1);
        bytes row = b.bump[Y] % 64;
        bytes up_to_bump = axis == Y ? WHERE(is_far, SIDE - 1 - row, row) : b.bump[X] ^ is_far;
        empty[axis] = WHERE(LOCK_AXIS(axis) == X, up_to_bump, whole_crop);
    }
    bytes least_gap = lookup(p->sky.least, lane_of_least(b.bump[Y] / 64, empty[Y]));
    return lanes_below(least_gap, empty[X]);
}

// Verifies all that passes, of which `first` is left in the first batch. The other batches are all
// tested first, so that no verification waits for a test.
KF_INLINE bool some_fits(const puzzle *p, starts batches[MOST_BATCHES], uint64_t first) {
    // The first batch is worked out again: to keep it until now would cost registers.
    uint64_t passed[MOST_BATCHES] = {first & ~overshadowed(p, batch_of(p, (int)in_register(0)))};
    int count = 1;
    for (; BATCH * count < p->sky.count; count++) {
        placements b = batch_of(p, BATCH * count);
        passed[count] = test_batch(p, b, &batches[count]) & ~overshadowed(p, b);
    }
    for (int batch = 0; batch < count; batch++) {
        for (uint64_t lanes = passed[batch]; lanes; lanes &= lanes - 1) {
            if (!misfits(p, &batches[batch], _tzcnt_u64(lanes))) {
                return true;
            }
        }
    }
    return false;
}

// Out of line, so that a puzzle which the counts decide does not pay for this stack frame.
__attribute__((noinline)) static bool search(bytes bumps, bytes holes, bytes window, int n) {
    puzzle p = {.n = n, .window = window, .holes = holes};
    row_words rows = rows_of(bumps);
    p.sky = skylines_of(rows);
    aim_at_holes(&p);
    p.bumps = (pair){{bumps, pack_rows(rows)}};
    p.sums[Y] = running_sums(p.bumps.half[Y]);
    p.sums[X] = running_sums(p.bumps.half[X]);
    p.wanted = wanted_parities(holes);

    // The answer is nearly always whether anything passed. So one branch, which is predicted, asks
    // only whether there is any doubt of that, and the caller need not wait for the verification.
    // With nothing passed, lane 0 is verified in vain.
    starts batches[MOST_BATCHES];
    uint64_t passed = test_batch(&p, batch_of(&p, 0), &batches[0]);
    uint64_t any = in_register(passed ? UINT64_MAX : 0);
    uint64_t first_fails = misfits(&p, &batches[0], _tzcnt_u64(passed) % LANES);
    uint64_t more_bumps = p.sky.count > BATCH;
    bool opens = any & 1;
    if (__builtin_expect(in_register((any & first_fails) | (~any & more_bumps)) != 0, 0)) {
        opens = some_fits(&p, batches, passed & (passed - 1));
    }
    _mm256_zeroupper(); // gcc leaves this out of a function that takes vectors
    return opens;
}

// The counting that comes first.

typedef struct {
    int bumps, holes;
} counts;

KF_INLINE counts counts_of(bytes bumps, bytes solid, int n) {
    pair by_block = {
        {(bytes)_mm512_popcnt_epi64((__m512i)bumps), (bytes)_mm512_popcnt_epi64((__m512i)solid)}};
    __m128i eight_each = _mm512_castsi512_si128((__m512i)lookup_pair(by_block, 8 * LANE));
    __m128i sums = _mm_sad_epu8(eight_each, _mm_setzero_si128());
    return (counts){_mm_cvtsi128_si32(sums), n * n - _mm_extract_epi32(sums, 2)};
}

#define FOR_EACH_SIZE(F)                                                                           \
    F(3), F(4), F(5), F(6), F(7), F(8), F(9), F(10), F(11), F(12), F(13), F(14), F(15), F(16),     \
        F(17), F(18), F(19), F(20)

// Every cell of the lock.
#define WINDOW(n) RECTANGLE(n, CELLS(0, n))
static const bytes window_by_size[] = {FOR_EACH_SIZE(WINDOW)};

// A block for each edge of the lock: eight cells of its first row and of its last,
// then all of its first column and of its last. Each byte is some bits of one lane.
typedef struct {
    _Alignas(LANES) uint64_t lanes[8];
    uint64_t bits[8];
} edges;
#define EACH_BYTE(value) (0x0101010101010101U * (uint64_t)(value))
#define ROW_LANES(row) (0x0706050403020100U + EACH_BYTE(SIDE * ((row) % PLANES)))
#define COLUMN_LANES(column) ((SIDE << 8 | 2 * SIDE << 16) + EACH_BYTE(column))
#define EDGE_LANES(n) {ROW_LANES(0), ROW_LANES((n) - 1), COLUMN_LANES(0), COLUMN_LANES((n) - 1)}
#define EDGE_BITS(n) {EACH_BYTE(128), EACH_BYTE(128 >> ((n) - 1) % 8), UINT64_MAX, UINT64_MAX}
#define EDGES(n) {EDGE_LANES(n), EDGE_BITS(n)}
static const edges edges_by_size[] = {FOR_EACH_SIZE(EDGES)};

// A bit for each edge in which no hole is seen.
KF_INLINE uint32_t solid_edges(bytes holes, int n) {
    const edges *edge = &edges_by_size[n - KF_MIN_SIZE];
    bytes gathered = lookup(holes, load_bytes(edge->lanes));
    return 15U ^ _mm512_test_epi64_mask((__m512i)gathered, (__m512i)load_bytes(edge->bits));
}

// Neither grid has a bump below that many rows.
KF_INLINE bool check(const kf_grid *key, const kf_grid *lock, int rows) {
    bytes bumps = pack_columns(key, rows);
    bytes solid = pack_columns(lock, rows);
    int n = lock->size;
    counts count = counts_of(bumps, solid, n);
    if (count.holes == 0) {
        return true;
    }
    // A nearly empty key with too few bumps can leave now. For a dense one, too few is a coin toss,
    // so it shares the next branch with too many, and that branch is predicted.
    if (count.bumps < (count.holes < n ? count.holes : n)) {
        return false;
    }
    // If the holes touch all four edges, the key covers the lock, and every bump must fill one.
    bytes window = window_by_size[n - KF_MIN_SIZE];
    bytes holes = solid ^ window;
    uint32_t spare_bumps = (uint32_t)(count.bumps - count.holes); // huge, if there are too few
    uint32_t most_spare = solid_edges(holes, n) << 9;             // 0, or more than a key has
    return spare_bumps <= most_spare && search(bumps, holes, window, n);
}

// A small puzzle needs three loads of each grid's seven.
enum { SMALL = 3 * PLANES };
__attribute__((noinline)) static bool check_small(const kf_grid *key, const kf_grid *lock) {
    return check(key, lock, SMALL);
}

bool kf_parity_avx512(const kf_grid *key, const kf_grid *lock) {
    return lock->size <= SMALL ? check_small(key, lock) : check(key, lock, SIDE);
}
