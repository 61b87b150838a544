#include "bytes.h"

#include <string.h>

enum { HEADER_BITS = 5 * 8 };

static int put_cells(uint8_t *bytes, int at, const kf_grid *grid, uint8_t marked) {
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++, at++) {
            bytes[at / 8] |= (uint8_t)((grid->cell[row][column] == marked) << at % 8);
        }
    }
    return at;
}

static int get_cells(const uint8_t *bytes, int at, kf_grid *grid, uint8_t marked) {
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++, at++) {
            grid->cell[row][column] = (bytes[at / 8] >> at % 8 & 1) == marked;
        }
    }
    return at;
}

size_t kf_encode(const kf_sketch *sketch, uint8_t bytes[KF_MAX_BYTES]) {
    int m = sketch->puzzle.key.size;
    int n = sketch->puzzle.lock.size;
    memset(bytes, 0, KF_MAX_BYTES);
    bytes[0] = (uint8_t)(n - KF_MIN_SIZE);
    bytes[1] = (uint8_t)(m - KF_MIN_SIZE);
    bytes[2] = (uint8_t)sketch->placement.turn;
    bytes[3] = (uint8_t)kf_clamp(sketch->placement.down + m - 1, 0, m + n - 2);
    bytes[4] = (uint8_t)kf_clamp(sketch->placement.right + m - 1, 0, m + n - 2);
    int at = put_cells(bytes, HEADER_BITS, &sketch->puzzle.key, KF_BUMP);
    return (size_t)(put_cells(bytes, at, &sketch->puzzle.lock, KF_HOLE) + 7) / 8;
}

kf_sketch kf_decode(const uint8_t *bytes, size_t length) {
    uint8_t whole[KF_MAX_BYTES] = {0};
    if (length) {
        memcpy(whole, bytes, length < sizeof whole ? length : sizeof whole);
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
