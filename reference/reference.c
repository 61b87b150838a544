// The rule, word for word: every turn, every slide, every cell of the lock.
//
// It shares no code with any implementation, so that one bug cannot hide in both.
#include "reference.h"

static kf_grid turned_clockwise(const kf_grid *grid) {
    kf_grid turned = {.size = grid->size};
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            turned.cell[column][grid->size - 1 - row] = grid->cell[row][column];
        }
    }
    return turned;
}

static bool has_bump(const kf_grid *key, int row, int column) {
    bool on_key = row >= 0 && row < key->size && column >= 0 && column < key->size;
    return on_key && key->cell[row][column] == 1;
}

// Every hole of the lock holds a bump of the key, and no bump of the lock does.
static bool fits(const kf_grid *key, const kf_grid *lock, int down, int right) {
    for (int row = 0; row < lock->size; row++) {
        for (int column = 0; column < lock->size; column++) {
            bool is_hole = lock->cell[row][column] == 0;
            if (is_hole != has_bump(key, row - down, column - right)) {
                return false;
            }
        }
    }
    return true;
}

bool kf_reference(const kf_grid *key, const kf_grid *lock) {
    kf_grid turned = *key;
    for (int turn = 0; turn < 4; turn++) {
        // Both ends of each range put the key wholly off the lock.
        for (int down = -key->size; down <= lock->size; down++) {
            for (int right = -key->size; right <= lock->size; right++) {
                if (fits(&turned, lock, down, right)) {
                    return true;
                }
            }
        }
        turned = turned_clockwise(&turned);
    }
    return false;
}
