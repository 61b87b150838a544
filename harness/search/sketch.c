#include "search/sketch.h"

#include <stdlib.h>

kf_area kf_overlap(const kf_sketch *sketch) {
    int m = sketch->puzzle.key.size;
    int n = sketch->puzzle.lock.size;
    kf_placement at = sketch->placement;
    return (kf_area){kf_clamp(at.down, 0, n), kf_clamp(at.right, 0, n), kf_clamp(at.down + m, 0, n),
                     kf_clamp(at.right + m, 0, n)};
}

kf_area kf_overlap_on_key(const kf_sketch *sketch) {
    kf_area overlap = kf_overlap(sketch);
    kf_placement at = sketch->placement;
    return (kf_area){overlap.top - at.down, overlap.left - at.right, overlap.bottom - at.down,
                     overlap.right - at.right};
}

kf_area kf_box_of_holes(const kf_grid *lock) {
    kf_area box = {lock->size, lock->size, 0, 0};
    for (int row = 0; row < lock->size; row++) {
        for (int column = 0; column < lock->size; column++) {
            if (lock->cell[row][column] == KF_HOLE) {
                box = (kf_area){kf_min(box.top, row), kf_min(box.left, column), row + 1,
                                kf_max(box.right, column + 1)};
            }
        }
    }
    return box;
}

kf_area kf_hole_box(const kf_sketch *sketch) {
    kf_area box = kf_box_of_holes(&sketch->puzzle.lock);
    return box.bottom ? box : kf_overlap(sketch);
}

void kf_recut(kf_sketch *sketch) {
    kf_puzzle *puzzle = &sketch->puzzle;
    puzzle->lock = kf_cut(&puzzle->key, puzzle->lock.size, sketch->placement);
}

static int edgy_offset(kf_random *random, int key_size, int lock_size) {
    int first = 1 - key_size;
    int last = lock_size - 1;
    int slack = lock_size - key_size;
    int roll = kf_below(random, 100);
    bool low = kf_percent(random, 50);
    int flush = low ? 0 : slack; // an edge of the key lies on that of the lock
    if (roll < 16) {
        return low ? first : last;
    }
    if (roll < 24) {
        int inward = kf_between(random, 1, 2);
        return low ? first + inward : last - inward;
    }
    if (roll < 42) {
        return flush;
    }
    if (roll < 52) {
        return flush + kf_between(random, -2, 2);
    }
    if (roll < 60) {
        return kf_between(random, 0, slack);
    }
    return kf_between(random, first, last);
}

kf_placement kf_edgy_placement(kf_random *random, int key_size, int lock_size) {
    kf_placement placement;
    placement.turn = kf_below(random, 4);
    placement.down = edgy_offset(random, key_size, lock_size);
    placement.right = edgy_offset(random, key_size, lock_size);
    if (kf_percent(random, 12)) { // the same kind of offset both ways: a corner, or flush
        placement.right =
            kf_percent(random, 50) ? placement.down : lock_size - key_size - placement.down;
    }
    return placement;
}

int kf_edgy_between(kf_random *random, int low, int high) {
    static const int lanes[] = {7, 8, 15, 16};
    int roll = kf_below(random, 100);
    if (roll < 44) {
        return roll < 18 ? low : high;
    }
    if (roll < 54) {
        return kf_clamp(KF_PICK(random, lanes), low, high);
    }
    return kf_between(random, low, high);
}

int kf_edgy_count(kf_random *random, int most) {
    int top = 0; // the highest power for which 2^top - 1 is within `most`
    while ((2 << top) - 1 <= most) {
        top++;
    }
    // Few grids are large enough for the higher powers, so those that are favour them.
    int power = kf_percent(random, 50) ? top : kf_between(random, 0, top);
    int beside = kf_percent(random, 25) ? 0 : kf_between(random, -1, 1);
    return kf_clamp((1 << power) + beside, 0, most);
}

void kf_force_count(kf_random *random, kf_grid *grid, kf_area area, int count) {
    uint8_t *cells[2][KF_MAX_SIZE * KF_MAX_SIZE]; // the holes, and the bumps
    int found[2] = {0, 0};
    for (int row = area.top; row < area.bottom; row++) {
        for (int column = area.left; column < area.right; column++) {
            uint8_t kind = grid->cell[row][column];
            cells[kind][found[kind]++] = &grid->cell[row][column];
        }
    }
    int surplus = found[KF_BUMP] > count ? KF_BUMP : KF_HOLE;
    uint8_t **candidates = cells[surplus];
    int left = found[surplus];
    for (int flips = abs(found[KF_BUMP] - count); flips > 0 && left > 0; flips--) {
        int index = kf_below(random, left);
        *candidates[index] ^= 1;
        left--;
        candidates[index] = candidates[left];
    }
}
