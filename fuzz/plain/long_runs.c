#include "fuzz/plain/long_runs.h"

#include "puzzle/family.h"

// The key lies wholly on the lock, so every cell of it counts. It has a hole and a bump.
static kf_bit_puzzle planted_inside(kf_random *random, int key_size, int lock_size) {
    kf_bit_grid key = kf_random_bits(random, key_size, 500);
    key.row[1] = (key.row[1] | 2) & ~UINT32_C(1);
    kf_placement at;
    at.turn = kf_below(random, 4);
    at.down = kf_between(random, 0, lock_size - key_size);
    at.right = kf_between(random, 0, lock_size - key_size);
    return (kf_bit_puzzle){key, kf_bits_placed(&key, lock_size, at)};
}

static kf_bit_puzzle of_any_size(kf_random *random, int largest) {
    int lock_size = kf_between(random, KF_MIN_SIZE, largest);
    int key_size = kf_percent(random, 50) ? lock_size : kf_between(random, KF_MIN_SIZE, lock_size);
    return planted_inside(random, key_size, lock_size);
}

static kf_bit_grid inverted(kf_bit_grid grid) {
    for (int row = 0; row < grid.size; row++) {
        grid.row[row] ^= kf_row_mask(grid.size);
    }
    return grid;
}

// Some puzzles stamp the cells that the repeated one does not, and it is asked until all those
// stamps have come due. That holds whatever the counter's period, if it is no longer than this.
static void bring_cells_back(kf_random *random, uint32_t distance, int largest,
                             kf_repeat_fn *repeat) {
    kf_bit_puzzle repeated = of_any_size(random, largest);
    if (kf_percent(random, 25)) {
        kf_flip_any_bit(random, &repeated.holes);
    }
    repeat(of_any_size(random, KF_MAX_SIZE), 1);
    repeat((kf_bit_puzzle){inverted(repeated.key), inverted(repeated.holes)}, 1);
    repeat(planted_inside(random, repeated.key.size, repeated.holes.size), 1);
    repeat(repeated, distance);
}

// A large puzzle meets its own stamps, such as those of the placements that it has tried. The one
// in between is mostly the smallest, which overwrites the fewest.
static void bring_puzzle_back(kf_random *random, uint32_t distance, int largest,
                              kf_repeat_fn *repeat) {
    int lock_size = kf_between(random, KF_MAX_SIZE - 4, KF_MAX_SIZE);
    kf_bit_puzzle returning =
        planted_inside(random, kf_between(random, KF_MIN_SIZE, lock_size), lock_size);
    int size_between = kf_percent(random, 75) ? KF_MIN_SIZE : largest;
    repeat(returning, 1);
    repeat(of_any_size(random, size_between), distance - 1);
    repeat(returning, 1);
}

void kf_make_long_runs(kf_random *random, uint32_t distance, int largest, kf_repeat_fn *repeat) {
    bring_cells_back(random, distance, largest, repeat);
    bring_puzzle_back(random, distance, largest, repeat);
    bring_puzzle_back(random, distance - 1, largest, repeat); // for a counter that skips 0
}
