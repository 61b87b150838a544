// A whole grid in one vector of AVX-512, laid out so that it can slide.
//
// A packed grid is 20 lines, which are its columns or its rows. Each line has a byte in each of
// three planes. Its cell k is in plane k % 3, and k % 8 bits below the top:
//
//     lanes                 the cell in each bit, from the top
//      0 to 19   plane 0     0   9  18   3  12   -   6  15
//     20 to 39   plane 1    16   1  10  19   4  13   -   7
//     40 to 59   plane 2     8  17   2  11   -   5  14   -
//     60 to 63   zeros
//
// Three and eight share no factor, so each cell has a bit of its own. Sliding the cells along their
// lines rotates the planes and rotates the bits, with no carry from one byte to another. And the
// XOR of a line's three bytes is that line folded to eight bits: cells 0, 8 and 16 in the top one.
#ifndef KF_PLANES_AVX512_H
#define KF_PLANES_AVX512_H

#include "bytes_avx512.h"

enum { PLANES = 3, ZERO_LANE = LANES - 1 };
#define PLANE (LANE / SIDE)
#define LINE (LANE % SIDE)

// A set of cells is 24 bits, with cell 0 at the top. IN_PLANE is its byte in one plane.
#define CELLS(from, to) ((1U << (24 - (from))) - (1U << (24 - (to))))
#define EVERY_THIRD(plane) (0x924924U >> (plane))
#define FOLDED(cells) ((cells) * 0x10101U >> 16 & 255) // the sum of the three bytes
#define IN_PLANE(plane, cells) ((plane) < PLANES ? FOLDED(EVERY_THIRD(plane) & (cells)) : 0)

// The packed grid that has those cells in each of its first lines.
#define IN_LANE(lane, lines, cells) ((lane) % SIDE < (lines) ? IN_PLANE((lane) / SIDE, cells) : 0)
#define RECTANGLE(lines, cells) {LIST_64(IN_LANE, 0, lines, cells)}

// Packs the first rows of a grid, with its columns for lines. A load is a row for each plane.
KF_INLINE bytes pack_columns(const kf_grid *grid, int rows) {
    const uint8_t *cells = (const uint8_t *)grid->cell;
    words packed = {0};
    KF_UNROLLED for (int first = 0; first < SIDE; first += PLANES) {
        // The last load has only two rows. It ends with the grid, and so starts early.
        bytes loaded =
            first + PLANES < SIDE
                ? load_bytes(cells + SIDE * first)
                : ROTATED(load_bytes(cells + sizeof grid->cell - LANES), LANES - 2 * SIDE);
        bytes row = (uint8_t)first + PLANE;
        if (first < rows) {
            packed |= shifted_left(loaded, WHERE((PLANE < PLANES) & (row < SIDE), 7 - row % 8, 32));
        }
    }
    return (bytes)packed;
}

// A bit for each line that has a cell.
KF_INLINE uint32_t occupied_lines(uint64_t lanes) {
    return (lanes | lanes >> SIDE | lanes >> 2 * SIDE) & ((1U << SIDE) - 1);
}

// Words 0 to 19 are the rows, words 20 to 39 the same rows mirrored, and the rest are 0. A row is
// the top 20 bits of its word. Four bits of rubbish follow it, and then a byte of zeros.
enum { ROW_WORDS = 2 * SIDE };
typedef struct {
    words sixteen[3];
} row_words;

// A row is one bit in each of 20 lanes. Once the blocks are transposed, it is one byte in each of
// three blocks, and starts at the top of the first byte or in its middle.
KF_INLINE row_words rows_of(bytes columns) {
    bytes blocks = transposed_blocks(columns);
    pair both_ways = {{blocks, mirrored_bits(blocks)}};
    row_words rows;
    KF_UNROLLED for (uint8_t v = 0; v < 3; v++) {
        bytes word = (uint8_t)(16 * v) + LANE / 4;
        bytes row = word % SIDE;
        bytes is_mirrored = word / SIDE % 2;
        bytes first_lane = SIDE * (row % PLANES) + WHERE(is_mirrored, SIDE - 1, 0);
        bytes onward = 2 - LANE % 4; // the three bytes go in a word's low end, the first on top
        bytes block = first_lane / 8 + WHERE(is_mirrored, -onward, onward);
        bytes order = LANES * is_mirrored + 8 * (block % 8) + row % 8;
        bytes three = v == 0 ? arranged(blocks, order) : arranged_pair(both_ways, order);
        bytes skipped = WHERE(is_mirrored, 7 - first_lane % 8, first_lane % 8);
        rows.sixteen[v] = shifted_left(three, WHERE(word < ROW_WORDS, 8 + skipped, 32));
    }
    return rows;
}

// The grid packed with its rows for lines. Cells 20 to 23 are rubbish.
KF_INLINE bytes pack_rows(row_words rows) {
    static const bytes second_byte = RECTANGLE(SIDE, CELLS(8, 16));
    static const bytes third_byte = RECTANGLE(SIDE, CELLS(16, 24));
    pair upright = {{(bytes)rows.sixteen[0], (bytes)rows.sixteen[1]}};
    bytes packed = arranged_pair(upright, WHERE(PLANE < PLANES, 4 * LINE + 3, 0));
    packed = blended(second_byte, arranged_pair(upright, 4 * LINE + 2), packed);
    return blended(third_byte, arranged_pair(upright, 4 * LINE + 1), packed);
}

// Each line becomes the XOR of itself and all before it; and in the second half, all after it.
KF_INLINE pair running_sums(bytes packed) {
    // One product sums the lanes of a block, from its first lane or that of the plane.
    bytes of_other_plane = WHERE(LINE < LANE % 8, LANE % 8 - LINE, 0);
    bytes summed = (255 >> of_other_plane) & ~(127 >> LANE % 8);
    bytes sums = multiplied(transposed_blocks(packed), WHERE(PLANE < PLANES, summed, 0));
    // A plane spans three blocks, so the ends of up to two earlier ones are still to add.
    bytes back = LANE % 8 + 1;
    sums ^= arranged(sums, WHERE(back <= LINE, LANE - back, ZERO_LANE)) ^
            arranged(sums, WHERE(back + 8 <= LINE, LANE - back - 8, ZERO_LANE));
    bytes total = arranged(sums, SIDE * PLANE + SIDE - 1);
    return (pair){{sums, total ^ sums ^ packed}};
}

// Along each axis, a placement is a start on this strip of the key's cells. Cell j of the lock lies
// under the strip's entry start + j:
//
//     entry    0 … 23    24 … 43    44 … 87    88 … 107    108 … 127
//     cell       off      0 … 19      off      19 …  0        off
enum { FORWARD = 24, BACKWARD = 107, STRIP = 128 };
#define KEY_CELL(entry) ((entry) < STRIP / 2 ? (entry) - FORWARD : BACKWARD - (entry))

// For a start across the lines: their lanes in plane 0. A second strip, for the second of a pair of
// packed grids, follows the first. Off the key it is 255, which looks up a zero.
#define LANE_OF_LINE(entry, first)                                                                 \
    ((unsigned)KEY_CELL(entry) < SIDE ? (uint8_t)((first) + KEY_CELL(entry)) : 255)
#define LINE_STRIP(first) LIST_64(LANE_OF_LINE, 0, first), LIST_64(LANE_OF_LINE, 64, first)
static const uint8_t line_strips[2 * STRIP + 32] = {LINE_STRIP(0), LINE_STRIP(LANES)};

// For a start along the lines: how the planes and the bits rotate, and which cells are then the
// key's and have not wrapped round. The 48 keeps a remainder from being negative.
typedef struct {
    uint8_t lane_of_plane[4], on_key[4], matrix[8];
} slide;
#define LANE_OF_PLANE(entry) (SIDE * ((KEY_CELL(entry) + 48) % PLANES))
#define ON_KEY(start, plane) IN_PLANE(plane, 0xfffffULL << (start) % 64 >> SIDE)
#define BIT(entry) (128 >> (KEY_CELL(entry) + 48) % 8)
#define FOUR_BITS(entry) BIT(entry), BIT((entry) + 1), BIT((entry) + 2), BIT((entry) + 3)
#define SLIDE(start, ...)                                                                          \
    {                                                                                              \
        {LANE_OF_PLANE(start), LANE_OF_PLANE((start) + 1), LANE_OF_PLANE((start) + 2)},            \
            {ON_KEY(start, 0), ON_KEY(start, 1), ON_KEY(start, 2)}, {                              \
            FOUR_BITS(start), FOUR_BITS((start) + 4)                                               \
        }                                                                                          \
    }
static const slide slides[STRIP] = {LIST_64(SLIDE, 0, ), LIST_64(SLIDE, 64, )};

// One of two packed grids, slid to those starts. Beyond 20×20 the result is rubbish.
KF_INLINE bytes placed(pair grids, size_t across, size_t along) {
    bytes planes = all_blocks((const uint8_t *)&slides[along]);
    __m256i strip = _mm256_loadu_si256((const __m256i *)(line_strips + across));
    bytes lines = arranged((bytes)_mm512_castsi256_si512(strip), LINE);
    bytes lanes =
        (bytes)_mm512_adds_epu8((__m512i)lines, (__m512i)arranged_in_sixteens(planes, PLANE));
    bytes on_key = arranged_in_sixteens(planes, 4 + PLANE);
    // If clang 14 may fold this load into the product, it encodes the wrong address.
    bytes matrix = hidden(all_blocks(slides[along].matrix));
    return multiplied(matrix, lookup_pair(grids, lanes)) & on_key;
}

#endif
