#include "keyfit.h"

static const char *invalid_cells(const kf_grid *grid, const char *inside, const char *outside) {
    for (int row = 0; row < KF_MAX_SIZE; row++) {
        for (int column = 0; column < KF_MAX_SIZE; column++) {
            bool is_inside = row < grid->size && column < grid->size;
            if (grid->cell[row][column] > (is_inside ? 1 : 0)) {
                return is_inside ? inside : outside;
            }
        }
    }
    return NULL;
}

const char *kf_invalid(const kf_grid *key, const kf_grid *lock) {
    if (!key) {
        return "the key is a null pointer";
    }
    if (!lock) {
        return "the lock is a null pointer";
    }
    if (key->size < KF_MIN_SIZE || key->size > KF_MAX_SIZE) {
        return "the key's size is outside 3 to 20";
    }
    if (lock->size < KF_MIN_SIZE || lock->size > KF_MAX_SIZE) {
        return "the lock's size is outside 3 to 20";
    }
    if (key->size > lock->size) {
        return "the key is larger than the lock";
    }
    const char *why = invalid_cells(key, "a cell of the key is neither 0 nor 1",
                                    "a cell outside the key's size is not 0");
    if (why) {
        return why;
    }
    return invalid_cells(lock, "a cell of the lock is neither 0 nor 1",
                         "a cell outside the lock's size is not 0");
}
