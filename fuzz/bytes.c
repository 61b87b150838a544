#include "fuzz/bytes.h"

#include "puzzle/bit_grid.h"

#include <string.h>

enum { HEADER_BITS = 5 * 8 };

// A row is read and written as one word, so the bytes have that much room after them.
enum { PADDED = KF_MAX_BYTES + sizeof(uint32_t) };

// Both return the bit after the last. Words are little-endian.
static int put_rows(uint8_t *bytes, int at, const kf_bit_grid *grid) {
    for (int row = 0; row < grid->size; row++, at += grid->size) {
        uint32_t word = bytes[at / 8] | grid->row[row] << at % 8;
        memcpy(bytes + at / 8, &word, sizeof word);
    }
    return at;
}

static int get_rows(const uint8_t *bytes, int at, kf_bit_grid *grid) {
    for (int row = 0; row < grid->size; row++, at += grid->size) {
        uint32_t word = 0;
        memcpy(&word, bytes + at / 8, sizeof word);
        grid->row[row] = word >> at % 8 & kf_row_mask(grid->size);
    }
    return at;
}

size_t kf_encode(const kf_sketch *sketch, uint8_t encoded[KF_MAX_BYTES]) {
    int m = sketch->puzzle.key.size;
    int n = sketch->puzzle.lock.size;
    uint8_t bytes[PADDED] = {0};
    bytes[0] = (uint8_t)(n - KF_MIN_SIZE);
    bytes[1] = (uint8_t)(m - KF_MIN_SIZE);
    bytes[2] = (uint8_t)sketch->placement.turn;
    bytes[3] = (uint8_t)kf_clamp(sketch->placement.down + m - 1, 0, m + n - 2);
    bytes[4] = (uint8_t)kf_clamp(sketch->placement.right + m - 1, 0, m + n - 2);
    kf_bit_puzzle bits = kf_bits_of(&sketch->puzzle);
    int at = put_rows(bytes, HEADER_BITS, &bits.key);
    at = put_rows(bytes, at, &bits.holes);
    memcpy(encoded, bytes, KF_MAX_BYTES);
    return (size_t)(at + 7) / 8;
}

kf_sketch kf_decode(const uint8_t *bytes, size_t length) {
    uint8_t whole[PADDED] = {0};
    if (length) {
        memcpy(whole, bytes, length < KF_MAX_BYTES ? length : KF_MAX_BYTES);
    }
    int n = KF_MIN_SIZE + whole[0] % (KF_MAX_SIZE - KF_MIN_SIZE + 1);
    int m = KF_MIN_SIZE + whole[1] % (n - KF_MIN_SIZE + 1);
    kf_placement placement = {.turn = whole[2] % 4,
                              .down = whole[3] % (m + n - 1) - m + 1,
                              .right = whole[4] % (m + n - 1) - m + 1};
    kf_bit_puzzle bits = {.key.size = m, .holes.size = n};
    int at = get_rows(whole, HEADER_BITS, &bits.key);
    get_rows(whole, at, &bits.holes);
    return (kf_sketch){kf_cells_of(&bits), placement};
}
