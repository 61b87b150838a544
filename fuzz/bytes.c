#include "fuzz/bytes.h"

#include <string.h>

enum { HEADER_BITS = 5 * 8 };

// A row is read and written as one word, so the bytes have that much room after them.
enum { PADDED = KF_MAX_BYTES + sizeof(uint32_t) };

static int put_cells(uint8_t *bytes, int at, const kf_grid *grid, uint8_t marked) {
    for (int row = 0; row < grid->size; row++, at += grid->size) {
        uint32_t bits = 0;
        for (int column = 0; column < grid->size; column++) {
            bits |= (uint32_t)(grid->cell[row][column] == marked) << column;
        }
        for (int i = 0; i < 4; i++) {
            bytes[at / 8 + i] |= (uint8_t)(bits << at % 8 >> 8 * i);
        }
    }
    return at;
}

static int get_cells(const uint8_t *bytes, int at, kf_grid *grid, uint8_t marked) {
    int size = grid->size;
    for (int row = 0; row < size; row++, at += size) {
        uint32_t bits = 0;
        for (int i = 0; i < 4; i++) {
            bits |= (uint32_t)bytes[at / 8 + i] << 8 * i;
        }
        bits = (marked ? bits : ~bits) >> at % 8;
        for (int column = 0; column < size; column++, bits >>= 1) {
            grid->cell[row][column] = bits & 1;
        }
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
    int at = put_cells(bytes, HEADER_BITS, &sketch->puzzle.key, KF_BUMP);
    at = put_cells(bytes, at, &sketch->puzzle.lock, KF_HOLE);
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
    kf_sketch sketch = {
        .puzzle = {{.size = m}, {.size = n}},
        .placement = {whole[2] % 4, whole[3] % (m + n - 1) - m + 1, whole[4] % (m + n - 1) - m + 1},
    };
    int at = get_cells(whole, HEADER_BITS, &sketch.puzzle.key, KF_BUMP);
    get_cells(whole, at, &sketch.puzzle.lock, KF_HOLE);
    return sketch;
}
