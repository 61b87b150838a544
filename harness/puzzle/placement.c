#include "puzzle/placement.h"

#include <limits.h>
#include <stdlib.h>

kf_grid kf_placed(const kf_grid *key, int lock_size, kf_placement placement) {
    kf_grid turned = kf_grid_turned(key, placement.turn);
    return kf_grid_moved(&turned, lock_size, placement.down, placement.right, KF_HOLE);
}

kf_grid kf_cut(const kf_grid *key, int lock_size, kf_placement placement) {
    kf_grid lock = kf_placed(key, lock_size, placement);
    for (int row = 0; row < lock_size; row++) {
        for (int column = 0; column < lock_size; column++) {
            lock.cell[row][column] ^= 1;
        }
    }
    return lock;
}

int kf_misfits(const kf_puzzle *puzzle, kf_placement placement) {
    kf_grid placed = kf_placed(&puzzle->key, puzzle->lock.size, placement);
    int misfits = 0;
    for (int row = 0; row < placed.size; row++) {
        for (int column = 0; column < placed.size; column++) {
            misfits += placed.cell[row][column] == puzzle->lock.cell[row][column];
        }
    }
    return misfits;
}

// Lower is closer. The three criteria of kf_closest, as digits of one number: there are
// fewer than 512 holes, and a movement is less than 64.
static int distance(const kf_grid *turned, const kf_grid *lock, int holes, kf_placement at) {
    int filled = 0;
    int clashes = 0;
    int end_row = kf_min(lock->size, turned->size + at.down);
    int end_column = kf_min(lock->size, turned->size + at.right);
    for (int row = kf_max(0, at.down); row < end_row; row++) {
        for (int column = kf_max(0, at.right); column < end_column; column++) {
            int bump = turned->cell[row - at.down][column - at.right];
            clashes += bump & lock->cell[row][column];
            filled += bump & ~lock->cell[row][column];
        }
    }
    int empty = holes - filled;
    int movement = at.turn + abs(at.down) + abs(at.right);
    return ((empty + clashes) * 512 + empty) * 64 + movement;
}

kf_placement kf_closest(const kf_puzzle *puzzle) {
    int holes = kf_grid_count(&puzzle->lock, KF_HOLE);
    kf_placement best = {0};
    int least = INT_MAX;
    for (int turn = 0; turn < 4; turn++) {
        kf_grid turned = kf_grid_turned(&puzzle->key, turn);
        for (int down = -turned.size; down <= puzzle->lock.size; down++) {
            for (int right = -turned.size; right <= puzzle->lock.size; right++) {
                kf_placement at = {turn, down, right};
                int here = distance(&turned, &puzzle->lock, holes, at);
                if (here < least) {
                    least = here;
                    best = at;
                }
            }
        }
    }
    return best;
}
