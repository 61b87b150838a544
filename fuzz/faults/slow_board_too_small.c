// Pads the lock on a board of 56 cells a side, where the largest sizes need 58.
#include "keyfit.h"
#include "parts.h"

static bool bump_at(const kf_grid *key, int row, int column) {
    return inside(key->size, row, column) && key->cell[row][column];
}

enum { BOARD = 56 }; // Slip: N + 2 * (M - 1) may be 58.

static bool cells_fit(const kf_grid *key, const kf_grid *lock, int down, int right) {
    int padding = key->size - 1;
    bool overlaps = down < lock->size && right < lock->size;
    if (overlaps && (padding + down + key->size > BOARD || padding + right + key->size > BOARD)) {
        return false;
    }
    for (int row = 0; row < lock->size; row++) {
        for (int column = 0; column < lock->size; column++) {
            if (bump_at(key, row - down, column - right) == lock->cell[row][column]) {
                return false;
            }
        }
    }
    return true;
}

bool kf_slow_board_too_small(const kf_grid *key, const kf_grid *lock) {
    kf_grid current = *key;
    for (int turn = 0; turn < 4; turn++) {
        for (int down = 1 - key->size; down <= lock->size; down++) {
            for (int right = 1 - key->size; right <= lock->size; right++) {
                if (cells_fit(&current, lock, down, right)) {
                    return true;
                }
            }
        }
        kf_grid before = current;
        for (int row = 0; row < key->size; row++) {
            for (int column = 0; column < key->size; column++) {
                current.cell[column][key->size - 1 - row] = before.cell[row][column];
            }
        }
    }
    return false;
}
