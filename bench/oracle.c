// Some bump of the key must fill the lock's first hole, so each bump of each turn is tried there.
// Like the reference, it shares no code with any implementation.
#include "oracle.h"

typedef struct {
    int size;
    uint64_t row[KF_MAX_SIZE];
} bit_rows;

// Does the key fit, slid down by `down` and right by `right`?
static bool fits(const bit_rows *key, const bit_rows *holes, int down, int right) {
    uint64_t window = (UINT64_C(1) << holes->size) - 1;
    for (int row = 0; row < holes->size; row++) {
        uint64_t bumps = row >= down && row - down < key->size ? key->row[row - down] : 0;
        if ((bumps << (KF_MAX_SIZE + right) >> KF_MAX_SIZE & window) != holes->row[row]) {
            return false;
        }
    }
    return true;
}

static bool some_bump_fits(const bit_rows *key, const bit_rows *holes, int first_row) {
    uint64_t wanted = holes->row[first_row];
    int first_column = __builtin_ctzll(wanted);
    for (int row = 0; row < key->size; row++) {
        for (uint64_t bumps = key->row[row]; bumps; bumps &= bumps - 1) {
            int column = __builtin_ctzll(bumps);
            bool fills_the_row = !(wanted >> first_column & ~(bumps >> column));
            if (fills_the_row && fits(key, holes, first_row - row, first_column - column)) {
                return true;
            }
        }
    }
    return false;
}

bool kf_quick_answer(const kf_puzzle *puzzle) {
    bit_rows holes = {.size = puzzle->lock.size};
    int first_row = -1;
    for (int row = holes.size - 1; row >= 0; row--) {
        for (int column = 0; column < holes.size; column++) {
            holes.row[row] |= (uint64_t)(puzzle->lock.cell[row][column] == KF_HOLE) << column;
        }
        first_row = holes.row[row] ? row : first_row;
    }
    if (first_row < 0) {
        return true;
    }
    int last = puzzle->key.size - 1;
    bit_rows turns[] = {{last + 1, {0}}, {last + 1, {0}}, {last + 1, {0}}, {last + 1, {0}}};
    for (int row = 0; row <= last; row++) {
        for (int column = 0; column <= last; column++) {
            uint64_t bump = puzzle->key.cell[row][column];
            turns[0].row[row] |= bump << column;
            turns[1].row[column] |= bump << (last - row);
            turns[2].row[last - row] |= bump << (last - column);
            turns[3].row[last - column] |= bump << row;
        }
    }
    for (int turn = 0; turn < 4; turn++) {
        if (some_bump_fits(&turns[turn], &holes, first_row)) {
            return true;
        }
    }
    return false;
}
