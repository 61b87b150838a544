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
