// The rule, word for word: every turn, every slide, every cell of the lock.
//
// It shares no code with any implementation, so that one bug cannot hide in both.
#include "reference.h"

typedef struct {
    int count;
    int row[KF_MAX_SIZE * KF_MAX_SIZE], column[KF_MAX_SIZE * KF_MAX_SIZE];
} cells;

static cells cells_equal_to(const kf_grid *grid, int value) {
    cells found = {0};
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            if (grid->cell[row][column] == value) {
                found.row[found.count] = row;
                found.column[found.count] = column;
                found.count++;
            }
        }
    }
    return found;
}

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
static bool fits(const kf_grid *key, const cells *holes, const cells *bumps, int down, int right) {
    for (int i = 0; i < holes->count; i++) {
        if (!has_bump(key, holes->row[i] - down, holes->column[i] - right)) {
            return false;
        }
    }
    for (int i = 0; i < bumps->count; i++) {
        if (has_bump(key, bumps->row[i] - down, bumps->column[i] - right)) {
            return false;
        }
    }
    return true;
}

bool kf_reference(const kf_grid *key, const kf_grid *lock) {
    cells holes = cells_equal_to(lock, 0);
    cells bumps = cells_equal_to(lock, 1);
    kf_grid turned = *key;
    for (int turn = 0; turn < 4; turn++) {
        // Both ends of each range put the key wholly off the lock.
        for (int down = -key->size; down <= lock->size; down++) {
            for (int right = -key->size; right <= lock->size; right++) {
                if (fits(&turned, &holes, &bumps, down, right)) {
                    return true;
                }
            }
        }
        turned = turned_clockwise(&turned);
    }
    return false;
}
