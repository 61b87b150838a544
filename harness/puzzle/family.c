#include "puzzle/family.h"

#include <string.h>

kf_grid kf_random_grid(kf_random *random, int size, int permille) {
    kf_grid grid = {.size = size};
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
            grid.cell[row][column] = kf_below(random, 1000) < permille;
        }
    }
    return grid;
}

uint8_t *kf_random_cell(kf_random *random, kf_grid *grid) {
    int index = kf_below(random, grid->size * grid->size);
    return &grid->cell[index / grid->size][index % grid->size];
}

kf_placement kf_random_placement(kf_random *random, int key_size, int lock_size) {
    kf_placement placement;
    placement.turn = kf_below(random, 4);
    placement.down = kf_between(random, 1 - key_size, lock_size - 1);
    placement.right = kf_between(random, 1 - key_size, lock_size - 1);
    return placement;
}

static kf_puzzle uniform(kf_random *random, int key_size, int lock_size) {
    kf_grid key = kf_random_grid(random, key_size, 500);
    return (kf_puzzle){key, kf_random_grid(random, lock_size, 500)};
}

static kf_puzzle planted(kf_random *random, int key_size, int lock_size) {
    kf_grid key = kf_random_grid(random, key_size, 500);
    kf_placement placement = kf_random_placement(random, key_size, lock_size);
    return (kf_puzzle){key, kf_cut(&key, lock_size, placement)};
}

static kf_puzzle near_miss(kf_random *random, int key_size, int lock_size) {
    kf_puzzle puzzle = planted(random, key_size, lock_size);
    *kf_random_cell(random, &puzzle.lock) ^= 1;
    return puzzle;
}

static kf_puzzle sparse(kf_random *random, int key_size, int lock_size) {
    kf_grid key = kf_random_grid(random, key_size, 30);
    return (kf_puzzle){key, kf_random_grid(random, lock_size, 1000 - 8)};
}

static kf_puzzle one_hole(kf_random *random, int key_size, int lock_size) {
    int permille = kf_between(random, 50, 550);
    kf_puzzle puzzle = {kf_random_grid(random, key_size, permille),
                        kf_grid_filled(lock_size, KF_BUMP)};
    *kf_random_cell(random, &puzzle.lock) = KF_HOLE;
    return puzzle;
}

static kf_puzzle late_hole(kf_random *random, int key_size, int lock_size) {
    kf_puzzle puzzle = {kf_grid_filled(key_size, KF_HOLE), kf_grid_filled(lock_size, KF_BUMP)};
    int last = lock_size - 1;
    *kf_random_cell(random, &puzzle.key) = KF_BUMP;
    puzzle.lock.cell[last][last] = KF_HOLE;
    puzzle.lock.cell[last][kf_below(random, last)] = KF_HOLE;
    return puzzle;
}

static kf_puzzle mirrored(kf_random *random, int key_size, int lock_size) {
    kf_puzzle puzzle = planted(random, key_size, lock_size);
    puzzle.key = kf_grid_mirrored(&puzzle.key);
    return puzzle;
}

static kf_puzzle small_key(kf_random *random, int key_size, int lock_size) {
    int smaller = kf_between(random, KF_MIN_SIZE, kf_max(KF_MIN_SIZE, key_size - 1));
    if (kf_percent(random, 50)) {
        return planted(random, smaller, lock_size);
    }
    return near_miss(random, smaller, lock_size);
}

const kf_family kf_families[KF_FAMILIES] = {
    {"uniform", uniform, true},    {"planted", planted, false},     {"near_miss", near_miss, false},
    {"sparse", sparse, false},     {"one_hole", one_hole, false},   {"late_hole", late_hole, true},
    {"mirrored", mirrored, false}, {"small_key", small_key, false},
};

int kf_family_named(const char *name) {
    for (int family = 0; family < KF_FAMILIES; family++) {
        if (strcmp(name, kf_families[family].name) == 0) {
            return family;
        }
    }
    return -1;
}
