// Turning a key cell by cell, for the implementations that work on bytes.
#ifndef KF_TURN_H
#define KF_TURN_H

#include "keyfit.h"

// A quarter turn clockwise, in place: the four cells that trade places move together.
static inline void turn_clockwise(kf_grid *key) {
    int last = key->size - 1;
    for (int ring = 0; ring < key->size / 2; ring++) {
        for (int i = ring; i < last - ring; i++) {
            uint8_t first = key->cell[ring][i];
            key->cell[ring][i] = key->cell[last - i][ring];
            key->cell[last - i][ring] = key->cell[last - ring][last - i];
            key->cell[last - ring][last - i] = key->cell[i][last - ring];
            key->cell[i][last - ring] = first;
        }
    }
}

#endif
