// Lists at most 256 bumps to try in the first hole, and drops the rest.
#include "keyfit.h"
#include "parts.h"

enum { CAPACITY = 256 }; // Slip: a key may have 400.

static bool listed_fits(const rows *bumps, const rows *holes) {
    spot list[CAPACITY];
    int count = 0;
    for (int row = 0; row < bumps->size; row++) {
        for (int column = 0; column < bumps->size; column++) {
            if (has(bumps, row, column) && count < CAPACITY) {
                list[count++] = (spot){row, column};
            }
        }
    }
    spot hole = first_hole(holes);
    for (int i = 0; i < count; i++) {
        if (fits(bumps, holes, hole.row - list[i].row, hole.column - list[i].column)) {
            return true;
        }
    }
    return false;
}

bool kf_candidate_cap(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, listed_fits);
}
