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

// One at which the key covers some of the lock, each as likely as the next.
static kf_placement any_placement(kf_random *random, int key_size, int lock_size) {
    kf_placement placement;
    placement.turn = kf_below(random, 4);
    placement.down = kf_between(random, 1 - key_size, lock_size - 1);
    placement.right = kf_between(random, 1 - key_size, lock_size - 1);
    return placement;
}

// ORing in random bits takes a chance p to (1 + p) / 2, and ANDing takes it to p / 2. So the binary
// digits of the chance, from the last to the first, say which to do. One word holds three rows.
kf_bit_grid kf_random_bits(kf_random *random, int size, int permille) {
    enum { DIGITS = 10, WHOLE = 1 << DIGITS };
    unsigned chance = (unsigned)(permille * WHOLE + 500) / 1000;
    kf_bit_grid grid = {.size = size};
    for (int first = 0; first < size && chance; first += 3) {
        uint64_t bits = chance == WHOLE ? UINT64_MAX : 0;
        for (int digit = __builtin_ctz(chance); digit < DIGITS; digit++) {
            uint64_t fresh = kf_random_next(random);
            bits = chance >> digit & 1 ? bits | fresh : bits & fresh;
        }
        for (int row = first; row < kf_min(first + 3, size); row++, bits >>= KF_MAX_SIZE) {
            grid.row[row] = (uint32_t)bits & kf_row_mask(size);
        }
    }
    return grid;
}

void kf_flip_any_bit(kf_random *random, kf_bit_grid *grid) {
    int row = kf_below(random, grid->size);
    grid->row[row] ^= UINT32_C(1) << kf_below(random, grid->size);
}

static kf_bit_puzzle uniform(kf_random *random, int key_size, int lock_size) {
    kf_bit_grid key = kf_random_bits(random, key_size, 500);
    return (kf_bit_puzzle){key, kf_random_bits(random, lock_size, 500)};
}

static kf_bit_puzzle planted(kf_random *random, int key_size, int lock_size) {
    kf_bit_grid key = kf_random_bits(random, key_size, 500);
    kf_placement placement = any_placement(random, key_size, lock_size);
    return (kf_bit_puzzle){key, kf_bits_placed(&key, lock_size, placement)};
}

static kf_bit_puzzle near_miss(kf_random *random, int key_size, int lock_size) {
    kf_bit_puzzle puzzle = planted(random, key_size, lock_size);
    kf_flip_any_bit(random, &puzzle.holes);
    return puzzle;
}

static kf_bit_puzzle sparse(kf_random *random, int key_size, int lock_size) {
    kf_bit_grid key = kf_random_bits(random, key_size, 30);
    return (kf_bit_puzzle){key, kf_random_bits(random, lock_size, 8)};
}

static kf_bit_puzzle one_hole(kf_random *random, int key_size, int lock_size) {
    int permille = kf_between(random, 50, 550);
    kf_bit_puzzle puzzle = {kf_random_bits(random, key_size, permille), {.size = lock_size}};
    kf_flip_any_bit(random, &puzzle.holes);
    return puzzle;
}

static kf_bit_puzzle late_hole(kf_random *random, int key_size, int lock_size) {
    kf_bit_puzzle puzzle = {{.size = key_size}, {.size = lock_size}};
    int last = lock_size - 1;
    kf_flip_any_bit(random, &puzzle.key);
    puzzle.holes.row[last] = UINT32_C(1) << last | UINT32_C(1) << kf_below(random, last);
    return puzzle;
}

static kf_bit_puzzle mirrored(kf_random *random, int key_size, int lock_size) {
    kf_bit_puzzle puzzle = planted(random, key_size, lock_size);
    puzzle.key = kf_bits_mirrored(&puzzle.key);
    return puzzle;
}

static kf_bit_puzzle small_key(kf_random *random, int key_size, int lock_size) {
    int smaller = kf_between(random, KF_MIN_SIZE, kf_max(KF_MIN_SIZE, key_size - 1));
    return (kf_percent(random, 50) ? planted : near_miss)(random, smaller, lock_size);
}

const kf_family kf_families[KF_FAMILIES] = {
    {"uniform", uniform, .description = "Every cell is a coin toss, so it almost never opens."},
    {"planted", planted, .description = "The lock is cut to fit the key, so it opens.",
     .is_searched = true, .always_opens = true},
    {"near_miss", near_miss,
     .description = "The lock is cut to fit the key, and then one cell is flipped.",
     .is_searched = true},
    {"sparse", sparse, .description = "The key has few bumps, and the lock few holes.",
     .is_searched = true},
    {"one_hole", one_hole,
     .description = "The lock has one hole, which any of the key's bumps might fill.",
     .is_searched = true},
    {"late_hole", late_hole,
     .description = "The key has one bump, and the lock two holes in its last row."},
    {"mirrored", mirrored, .description = "The lock is cut to fit the key's mirror image."},
    {"small_key", small_key, .description = "Planted or a near miss, with a smaller key."},
};

kf_family_list kf_headline_families(void) {
    kf_family_list list = {KF_HEADLINE_FAMILIES, {0}};
    for (int family = 0; family < list.count; family++) {
        list.at[family] = family;
    }
    return list;
}

int kf_family_named(const char *name) {
    for (int family = 0; family < KF_FAMILIES; family++) {
        if (strcmp(name, kf_families[family].name) == 0) {
            return family;
        }
    }
    return -1;
}

// With one sequence for all, `near_miss` would draw some of the keys that `planted` does.
kf_random kf_seed_family(int family, uint64_t seed) {
    kf_random scrambler = {seed};
    return (kf_random){kf_random_next(&scrambler) + (uint64_t)family};
}

kf_puzzle kf_sample_puzzle(kf_random *random, int family, int key_size, int lock_size) {
    kf_bit_puzzle bits = kf_families[family].draw(random, key_size, lock_size);
    return kf_cells_of(&bits);
}
