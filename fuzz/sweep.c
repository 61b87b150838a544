#include "fuzz/sweep.h"

#include "puzzle/family.h"

#include <limits.h>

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
    if (kf_enter_group(series, step)) {
        kf_random random = kf_random_for(series, step * KF_SWEEP_GROUP);
        plant(series, at, &random);
    }
    series->puzzle.holes = series->first_holes;
    series->opens = true;
    if (number % KF_SWEEP_GROUP == 1) {
        kf_random random = kf_random_for(series, number);
        spoil(series, at, &random);
    }
}
