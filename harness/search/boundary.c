#include "search/boundary.h"

#include "puzzle/family.h"

static int boundary_offset(kf_random *random, int key_size, int lock_size) {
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

kf_placement kf_boundary_placement(kf_random *random, int key_size, int lock_size) {
    kf_placement placement;
    placement.turn = kf_below(random, 4);
    placement.down = boundary_offset(random, key_size, lock_size);
    placement.right = boundary_offset(random, key_size, lock_size);
    if (kf_percent(random, 12)) { // the same kind of offset both ways: a corner, or flush
        placement.right =
            kf_percent(random, 50) ? placement.down : lock_size - key_size - placement.down;
    }
    return placement;
}

int kf_boundary_between(kf_random *random, int low, int high) {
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

int kf_boundary_count(kf_random *random, int most) {
    int top = 0; // the highest power for which 2^top - 1 is within `most`
    while ((2 << top) - 1 <= most) {
        top++;
    }
    // Few grids are large enough for the higher powers, so those that are favour them.
    int power = kf_percent(random, 50) ? top : kf_between(random, 0, top);
    int beside = kf_percent(random, 25) ? 0 : kf_between(random, -1, 1);
    return kf_clamp((1 << power) + beside, 0, most);
}

uint8_t *kf_boundary_cell(kf_random *random, kf_grid *grid) {
    int row = kf_boundary_between(random, 0, grid->size - 1);
    return &grid->cell[row][kf_boundary_between(random, 0, grid->size - 1)];
}

uint8_t *kf_often_boundary_cell(kf_random *random, kf_grid *grid, int percent) {
    if (kf_percent(random, percent)) {
        return kf_boundary_cell(random, grid);
    }
    return kf_random_cell(random, grid);
}
