#include "puzzle/source.h"

#include "puzzle/family.h"
#include "puzzle/oracle.h"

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
    kf_placement placement = kf_random_placement(random, key_size, lock_size);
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

// In the order of kf_families.
static kf_bit_puzzle (*const draws[KF_FAMILIES])(kf_random *, int, int) = {
    uniform, planted, near_miss, sparse, one_hole, late_hole, mirrored, small_key,
};

kf_bit_puzzle kf_draw_bits(kf_random *random, int family, int key_size, int lock_size) {
    return draws[family](random, key_size, lock_size);
}

kf_packed kf_draw_packed(kf_random *random, int family, int key_size, int lock_size) {
    kf_bit_puzzle puzzle = draws[family](random, key_size, lock_size);
    return kf_pack(&puzzle, draws[family] == planted || kf_quick_answer(&puzzle));
}
