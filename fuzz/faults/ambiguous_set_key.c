// Names a cell by its row and column digits joined, so (1, 11) is also (11, 1).
#include "keyfit.h"
#include "parts.h"

// The digits as one number, after a leading 1 that keeps the zero of row 0. All are below NAMES.
enum { NAMES = 12000 };

static int name_of(int row, int column) {
    int lead = (row < 10 ? 10 : 100) + row;
    return lead * (column < 10 ? 10 : 100) + column; // Slip: nothing separates row from column.
}

// The placement fits if as many bumps land as there are holes, and each is in the set of holes.
static bool lands_in(const bool *is_hole, const rows *bumps, int lock_size, int needed, int down,
                     int right) {
    int filled = 0;
    for (int row = 0; row < bumps->size; row++) {
        for (int column = 0; column < bumps->size; column++) {
            if (has(bumps, row, column) && inside(lock_size, row + down, column + right)) {
                if (!is_hole[name_of(row + down, column + right)]) {
                    return false;
                }
                filled++;
            }
        }
    }
    return filled == needed;
}

static bool named_fits(const rows *bumps, const rows *holes) {
    bool is_hole[NAMES] = {false};
    for (int row = 0; row < holes->size; row++) {
        for (int column = 0; column < holes->size; column++) {
            is_hole[name_of(row, column)] |= has(holes, row, column);
        }
    }
    int needed = count_of(holes);
    spot hole = first_hole(holes);
    for (int row = 0; row < bumps->size; row++) {
        for (int column = 0; column < bumps->size; column++) {
            if (has(bumps, row, column) && lands_in(is_hole, bumps, holes->size, needed,
                                                    hole.row - row, hole.column - column)) {
                return true;
            }
        }
    }
    return false;
}

bool kf_ambiguous_set_key(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, named_fits);
}
