// Count the holes down at each placement, and leave at the first clash.
//
// Only the cells where key and lock overlap are visited: if no bumps meet there and as many holes
// are filled as the lock has, none is left elsewhere.
// O(4 · (N+M)² · M²) cell operations at worst; a dense key clashes within a few cells.
#include "keyfit.h"
#include "turn.h"

static bool fits(const kf_grid *key, const kf_grid *lock, int holes, int down, int right) {
    int first_row = down < 0 ? -down : 0;
    int first_column = right < 0 ? -right : 0;
    int end_row = lock->size - down < key->size ? lock->size - down : key->size;
    int end_column = lock->size - right < key->size ? lock->size - right : key->size;
    if ((end_row - first_row) * (end_column - first_column) < holes) {
        return false;
    }
    for (int row = first_row; row < end_row; row++) {
        for (int column = first_column; column < end_column; column++) {
            int bump = key->cell[row][column];
            if (bump & lock->cell[row + down][column + right]) {
                return false;
            }
            holes -= bump;
        }
    }
    return holes == 0;
}

bool kf_hole_counting(const kf_grid *key, const kf_grid *lock) {
    int holes = lock->size * lock->size;
    for (int row = 0; row < lock->size; row++) {
        for (int column = 0; column < KF_MAX_SIZE; column++) {
            holes -= lock->cell[row][column];
        }
    }
    if (holes == 0) {
        return true;
    }
    kf_grid turned = *key;
    for (int turn = 0; turn < 4; turn++) {
        for (int down = 1 - key->size; down < lock->size; down++) {
            for (int right = 1 - key->size; right < lock->size; right++) {
                if (fits(&turned, lock, holes, down, right)) {
                    return true;
                }
            }
        }
        turn_clockwise(&turned);
    }
    return false;
}
