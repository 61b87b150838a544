// A group begins with a puzzle of any kind. Its key then meets locks that it has cut, locks that a
// twin of it has cut, and locks with a few holes. The twin is a key that is easily taken for it.
#include "fuzz/bulk.h"

#include "puzzle/family.h"
#include "search/generate.h"

// Bumps on slanting lines, evenly spaced. Every row and column then looks alike, so that many
// placements pass a first test, and lists of candidates fill up.
static kf_bit_grid lattice(kf_random *random, int size) {
    int period = kf_between(random, 2, size);
    int slant = kf_below(random, period);
    int start = kf_below(random, period);
    uint32_t flip = kf_percent(random, 25) ? kf_row_mask(size) : 0;
    kf_bit_grid grid = {.size = size};
    for (int row = 0; row < size; row++) {
        for (int column = (start + slant * row) % period; column < size; column += period) {
            grid.row[row] |= UINT32_C(1) << column;
        }
        grid.row[row] ^= flip;
    }
    return grid;
}

// Gives the key a block of the Thue–Morse sequence both ways, and returns it with that block
// inverted. Under a polynomial hash, the two differ by (1 ± x)(1 − x²)(1 − x⁴)… for each axis. With
// x odd every factor is even, so modulo a power of two they tend to collide.
static kf_bit_grid thue_morse_twin(kf_random *random, kf_bit_grid *key) {
    int side = 1 << (31 - __builtin_clz((unsigned)key->size));
    int top = kf_below(random, key->size - side + 1);
    int left = kf_below(random, key->size - side + 1);
    unsigned row_bits = ~(unsigned)kf_below(random, 2); // without bit 0, the factor is 1 + x
    unsigned column_bits = ~(unsigned)kf_below(random, 2);
    uint32_t block = kf_row_mask(side) << left;
    uint32_t sequence = 0;
    for (int column = 0; column < side; column++) {
        sequence |= (uint32_t)__builtin_parity((unsigned)column & column_bits) << (left + column);
    }
    kf_bit_grid twin = *key;
    for (int row = 0; row < side; row++) {
        uint32_t cells = __builtin_parity((unsigned)row & row_bits) ? sequence ^ block : sequence;
        key->row[top + row] = (key->row[top + row] & ~block) | cells;
        twin.row[top + row] = key->row[top + row] ^ block;
    }
    return twin;
}

static kf_bit_grid twin_of(kf_random *random, kf_bit_grid *key) {
    int roll = kf_below(random, 100);
    if (roll < 15) {
        return thue_morse_twin(random, key);
    }
    if (roll < 35) {
        return kf_bits_mirrored(key);
    }
    kf_bit_grid twin = *key;
    if (roll < 50) {
        int upper = kf_below(random, key->size);
        int lower = kf_below(random, key->size);
        twin.row[upper] = key->row[lower];
        twin.row[lower] = key->row[upper];
        return twin;
    }
    for (int flips = kf_between(random, 2, 6); flips > 0; flips--) {
        kf_flip_any_bit(random, &twin);
    }
    return twin;
}

// Half are at the size that is timed, which also has the most placements to go wrong.
static kf_bit_puzzle first_puzzle(kf_random *random) {
    int roll = kf_below(random, 100);
    if (roll < 30) {
        kf_sketch sketch = kf_generate(random);
        return kf_bits_of(&sketch.puzzle);
    }
    int n = KF_MAX_SIZE;
    int m = KF_MAX_SIZE;
    if (kf_percent(random, 35)) {
        n = kf_between(random, KF_MIN_SIZE, KF_MAX_SIZE);
        m = kf_between(random, KF_MIN_SIZE, n);
    }
    kf_bit_puzzle puzzle = KF_PICK(random, kf_families).draw(random, m, n);
    if (roll < 45) {
        puzzle.key = lattice(random, m);
    }
    return puzzle;
}

static void begin_group(kf_puzzle_series *series, kf_random *random) {
    series->puzzle = first_puzzle(random);
    series->first_holes = series->puzzle.holes;
    kf_bit_grid twin = twin_of(random, &series->puzzle.key);
    kf_turn_key(&series->puzzle.key, &series->key);
    kf_turn_key(&twin, &series->twin);
}

// Half of the offsets leave the key wholly on the lock, or nearly.
static int any_offset(kf_random *random, int key_size, int lock_size) {
    int overhang = kf_percent(random, 50) ? 2 : key_size - 1;
    return kf_between(random, -overhang, lock_size - key_size + overhang);
}

static void flip_under_key(kf_random *random, kf_bit_grid *holes, int key_size, kf_placement at) {
    int last = holes->size - 1;
    int row = kf_between(random, kf_max(at.down, 0), kf_min(at.down + key_size - 1, last));
    int column = kf_between(random, kf_max(at.right, 0), kf_min(at.right + key_size - 1, last));
    holes->row[row] ^= UINT32_C(1) << column;
}

// Returns whether the lock is sure to open.
static bool draw_lock(kf_puzzle_series *series, kf_random *random) {
    int m = series->key.size;
    int n = series->first_holes.size;
    kf_bit_grid *holes = &series->puzzle.holes;
    int roll = kf_below(random, 100);
    if (roll < 10) {
        *holes = (kf_bit_grid){.size = n};
        for (int flips = roll < 5 ? 1 : kf_between(random, 2, 4); flips > 0; flips--) {
            kf_flip_any_bit(random, holes);
        }
        return false;
    }
    kf_placement at;
    at.turn = kf_below(random, 4);
    at.down = any_offset(random, m, n);
    at.right = any_offset(random, m, n);
    if (roll < 30) {
        *holes = kf_holes_under(&series->twin, n, at);
        return false;
    }
    *holes = kf_holes_under(&series->key, n, at);
    if (roll < 55) {
        flip_under_key(random, holes, m, at);
    } else if (roll < 60) {
        kf_flip_any_bit(random, holes);
    }
    return roll >= 60;
}

void kf_make_bulk_puzzle(kf_puzzle_series *series, uint64_t number) {
    uint64_t group = number / KF_BULK_GROUP;
    if (kf_enter_group(series, group)) {
        kf_random random = kf_random_for(series, group * KF_BULK_GROUP);
        begin_group(series, &random);
    }
    bool is_planted = false;
    if (number % KF_BULK_GROUP == 0) {
        series->puzzle.holes = series->first_holes;
    } else {
        kf_random random = kf_random_for(series, number);
        is_planted = draw_lock(series, &random);
    }
    series->opens = is_planted || kf_count_fits(&series->key, &series->puzzle.holes, 1);
}
