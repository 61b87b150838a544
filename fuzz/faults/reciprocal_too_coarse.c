// Divides a cell's index with a rounded reciprocal, too coarse for large M.
#include "keyfit.h"
#include "parts.h"

static bool indexed_fits(const rows *bumps, const rows *holes) {
    int size = bumps->size;
    int reciprocal = (1 << 11) / size + 1; // Slip: it takes 12 bits to be exact.
    spot hole = first_hole(holes);
    for (int index = 0; index < size * size; index++) {
        int row = index * reciprocal >> 11;
        int column = index - row * size;
        if (has(bumps, row, column) && fits(bumps, holes, hole.row - row, hole.column - column)) {
            return true;
        }
    }
    return false;
}

bool kf_reciprocal_too_coarse(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, indexed_fits);
}
