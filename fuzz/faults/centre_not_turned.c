// Turns the key ring by ring into a blank grid, and loses an odd key's centre.
#include "keyfit.h"
#include "parts.h"

static kf_grid turned_by_rings(const kf_grid *grid) {
    kf_grid result = {.size = grid->size};
    int last = grid->size - 1;
    // Slip: the centre is in no ring.
    for (int ring = 0; ring < grid->size / 2; ring++) {
        for (int i = ring; i < last - ring; i++) {
            result.cell[i][last - ring] = grid->cell[ring][i];
            result.cell[last - ring][last - i] = grid->cell[i][last - ring];
            result.cell[last - i][ring] = grid->cell[last - ring][last - i];
            result.cell[ring][i] = grid->cell[last - i][ring];
        }
    }
    return result;
}

bool kf_centre_not_turned(const kf_grid *key, const kf_grid *lock) {
    kf_grid current = *key;
    rows holes = holes_of(lock);
    for (int turn = 0; turn < 4; turn++) {
        rows bumps = bumps_of(&current);
        if (turn_fits(&bumps, &holes)) {
            return true;
        }
        current = turned_by_rings(&current);
    }
    return false;
}
