// Pad the lock, add the key at every placement, look for all ones.
//
// The padding is N on each side, not N - 1, so that the key can lie wholly off a lock with no
// holes. O(4 · (N+M)² · (M² + N²)) cell operations.
#include "keyfit.h"
#include "turn.h"

#include <string.h>

typedef struct {
    uint8_t cell[3 * KF_MAX_SIZE][3 * KF_MAX_SIZE];
} board;

// Whole rows of 20 cells, whatever M is: the rest are 0, and a fixed length lets the compiler use
// vectors.
static void add_key(board *restrict onto, const kf_grid *restrict key, int top, int left,
                    int sign) {
    for (int row = 0; row < key->size; row++) {
        uint8_t *cells = &onto->cell[top + row][left];
        for (int column = 0; column < KF_MAX_SIZE; column++) {
            cells[column] = (uint8_t)(cells[column] + sign * key->cell[row][column]);
        }
    }
}

static bool lock_is_all_ones(const board *padded, int n) {
    static const uint8_t ones[KF_MAX_SIZE] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                                              1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    for (int row = n; row < 2 * n; row++) {
        if (memcmp(&padded->cell[row][n], ones, (size_t)n) != 0) {
            return false;
        }
    }
    return true;
}

bool kf_naive_padding(const kf_grid *key, const kf_grid *lock) {
    int n = lock->size;
    board padded = {0};
    for (int row = 0; row < n; row++) {
        memcpy(&padded.cell[n + row][n], lock->cell[row], (size_t)n);
    }
    kf_grid turned = *key;
    for (int turn = 0; turn < 4; turn++) {
        for (int top = n - key->size; top < 2 * n; top++) {
            for (int left = n - key->size; left < 2 * n; left++) {
                add_key(&padded, &turned, top, left, 1);
                if (lock_is_all_ones(&padded, n)) {
                    return true;
                }
                add_key(&padded, &turned, top, left, -1);
            }
        }
        turn_clockwise(&turned);
    }
    return false;
}
