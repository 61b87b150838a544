#include "fuzz/series.h"

#include "puzzle/family.h"
#include "search/generate.h"

#include <limits.h>

// True if what the series holds is another group's, so that it has to be made anew.
static bool enter_group(kf_puzzle_series *series, uint64_t group) {
    bool is_new = !series->has_group || series->group != group;
    series->has_group = true;
    series->group = group;
    return is_new;
}

// The random numbers of one puzzle or group.
static kf_random random_for(const kf_puzzle_series *series, uint64_t number) {
    return (kf_random){kf_random_next(&(kf_random){series->seed + number})};
}

// Close to the golden section of KF_PLACEMENTS, and with no factor in common with it.
enum { STRIDE = 228559 };

static int placements_of(int key_size, int lock_size) {
    int slides = key_size + lock_size - 1;
    return 4 * slides * slides;
}

// 4 (1² + 2² + … + slides²)
static int placements_up_to(int slides) {
    return 2 * slides * (slides + 1) * (2 * slides + 1) / 3;
}

static int placements_of_lock(int lock_size) {
    return placements_up_to(2 * lock_size - 1) - placements_up_to(KF_MIN_SIZE + lock_size - 2);
}

// Placements are numbered from the largest sizes down, since those have the most.
kf_sized_placement kf_placement_at(uint64_t seed, uint64_t step) {
    int index = (int)((seed % KF_PLACEMENTS + step * STRIDE) % KF_PLACEMENTS);
    int n = KF_MAX_SIZE;
    for (; index >= placements_of_lock(n); n--) {
        index -= placements_of_lock(n);
    }
    int m = n;
    for (; index >= placements_of(m, n); m--) {
        index -= placements_of(m, n);
    }
    int slides = m + n - 1;
    int slide = index / 4;
    return (kf_sized_placement){m, n, {index % 4, slide / slides - m + 1, slide % slides - m + 1}};
}

// The rows, or the columns, of the lock that the key covers at that offset.
typedef struct {
    int first, count;
} span;

static span covered(kf_sized_placement at, int offset) {
    int first = kf_max(offset, 0);
    return (span){first, kf_min(at.lock_size, offset + at.key_size) - first};
}

// A key that is solid wherever it lies off the lock, so that it clashes if it slides further on.
static kf_bit_grid solid_outside(const kf_bit_grid *key, kf_sized_placement at) {
    span rows = covered(at, at.placement.down);
    span columns = covered(at, at.placement.right);
    uint32_t inside = kf_row_mask(columns.count) << (columns.first - at.placement.right);
    kf_bit_grid turned = *key;
    for (int row = 0; row < at.key_size; row++) {
        int below_first = row + at.placement.down - rows.first;
        bool is_on_lock = below_first >= 0 && below_first < rows.count;
        turned.row[row] |= kf_row_mask(at.key_size) & ~(is_on_lock ? inside : 0);
    }
    return kf_bits_turned(&turned, -at.placement.turn);
}

// Returns how many placements open the lock that this key cuts, counted up to `most`.
static int cut_with(kf_puzzle_series *series, const kf_bit_grid *key, kf_sized_placement at,
                    int most) {
    series->puzzle.key = *key;
    kf_turn_key(key, &series->key);
    series->first_holes = kf_holes_under(&series->key, at.lock_size, at.placement);
    return kf_count_fits(&series->key, &series->first_holes, most);
}

// Where the key covers few cells, a random key fits elsewhere too. Where it covers only a corner
// cell, every key does: each turn has a bump that can go there.
static void plant(kf_puzzle_series *series, kf_sized_placement at, kf_random *random) {
    enum { FEW_CELLS = 10, SOLID_TRIES = 40, MOST_TRIES = 500 };
    int cells = covered(at, at.placement.down).count * covered(at, at.placement.right).count;
    int ideal = cells == 1 ? 4 : 1;
    int fewest = INT_MAX;
    kf_bit_grid best = {.size = at.key_size};
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        kf_bit_grid key = kf_random_bits(random, at.key_size, 500);
        if ((cells <= FEW_CELLS || tries > 0) && tries < SOLID_TRIES) {
            key = solid_outside(&key, at);
        }
        int fits = cut_with(series, &key, at, fewest);
        if (fits == ideal) {
            return;
        }
        if (fits < fewest) {
            fewest = fits;
            best = key;
        }
    }
    cut_with(series, &best, at, 1);
}

// It tries a few cells for one that leaves the lock shut.
static void spoil(kf_puzzle_series *series, kf_sized_placement at, kf_random *random) {
    span rows = covered(at, at.placement.down);
    span columns = covered(at, at.placement.right);
    for (int tries = 0; tries < 3 && series->opens; tries++) {
        kf_bit_grid *holes = &series->puzzle.holes;
        *holes = series->first_holes;
        int row = rows.first + kf_below(random, rows.count);
        holes->row[row] ^= UINT32_C(1) << (columns.first + kf_below(random, columns.count));
        series->opens = kf_count_fits(&series->key, holes, 1);
    }
}

void kf_make_sweep_puzzle(kf_puzzle_series *series, uint64_t number) {
    uint64_t step = number / KF_SWEEP_GROUP;
    kf_sized_placement at = kf_placement_at(series->seed, step);
    if (enter_group(series, step)) {
        kf_random random = random_for(series, step * KF_SWEEP_GROUP);
        plant(series, at, &random);
    }
    series->puzzle.holes = series->first_holes;
    series->opens = true;
    if (number % KF_SWEEP_GROUP == 1) {
        kf_random random = random_for(series, number);
        spoil(series, at, &random);
    }
}

// The bulk stage. A group begins with a puzzle of any kind. Its key then meets locks that it has
// cut, locks that a twin of it has cut, and locks with a few holes. The twin is a key that is
// easily taken for it.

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
    if (enter_group(series, group)) {
        kf_random random = random_for(series, group * KF_BULK_GROUP);
        begin_group(series, &random);
    }
    bool is_planted = false;
    if (number % KF_BULK_GROUP == 0) {
        series->puzzle.holes = series->first_holes;
    } else {
        kf_random random = random_for(series, number);
        is_planted = draw_lock(series, &random);
    }
    series->opens = is_planted || kf_count_fits(&series->key, &series->puzzle.holes, 1);
}
