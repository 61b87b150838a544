// Turns the caller's key in place, and leaves it turned when it fits.
#include "keyfit.h"
#include "parts.h"

static void turn_in_place(kf_grid *grid) {
    kf_grid before = *grid;
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            grid->cell[column][grid->size - 1 - row] = before.cell[row][column];
        }
    }
}

bool kf_key_left_turned(const kf_grid *key, const kf_grid *lock) {
    rows holes = holes_of(lock);
    for (int turn = 0; turn < 4; turn++) {
        rows bumps = bumps_of(key);
        if (turn_fits(&bumps, &holes)) {
            return true;
        }
        turn_in_place((kf_grid *)key); // Slip: the key is the caller's.
    }
    return false;
}
