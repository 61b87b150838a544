#include "search/shrink.h"

#include "search/generate.h"

typedef struct {
    const kf_shrinker *shrinker;
    kf_puzzle best;
    bool gave_up;
} shrinking;

// The three criteria are the digits of one number.
int kf_puzzle_weight(const kf_puzzle *puzzle) {
    int marks = kf_grid_count(&puzzle->key, KF_BUMP) + kf_grid_count(&puzzle->lock, KF_HOLE);
    return (puzzle->lock.size * 32 + puzzle->key.size) * 1024 + marks;
}

static bool adopt(shrinking *s, const kf_puzzle *candidate) {
    bool legal = candidate->key.size >= KF_MIN_SIZE && candidate->key.size <= candidate->lock.size;
    if (s->gave_up || !legal || kf_puzzle_weight(candidate) >= kf_puzzle_weight(&s->best)) {
        return false;
    }
    kf_trial_result result = s->shrinker->trial(candidate, s->shrinker->context);
    s->gave_up = result == KF_GIVE_UP;
    if (result == KF_FAILS_ALIKE) {
        s->best = *candidate;
    }
    return result == KF_FAILS_ALIKE;
}

enum { TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT, NO_CORNER };

// Without the row and the column of that corner.
static kf_grid cropped(const kf_grid *grid, int corner) {
    if (corner == NO_CORNER) {
        return *grid;
    }
    int last = grid->size - 1;
    int row = corner == TOP_LEFT || corner == TOP_RIGHT ? 0 : last;
    int column = corner == TOP_LEFT || corner == BOTTOM_LEFT ? 0 : last;
    return kf_grid_without(grid, row, column);
}

static bool crop_corners(shrinking *s) {
    for (int lock_corner = TOP_LEFT; lock_corner <= NO_CORNER; lock_corner++) {
        for (int key_corner = TOP_LEFT; key_corner <= NO_CORNER; key_corner++) {
            kf_puzzle candidate = {cropped(&s->best.key, key_corner),
                                   cropped(&s->best.lock, lock_corner)};
            if (adopt(s, &candidate)) {
                return true;
            }
        }
    }
    return false;
}

// Takes a row and a column out of the lock, and those that lie on them out of the key, so that the
// closest placement stays as close.
static bool cut_through(shrinking *s) {
    kf_placement at = kf_closest(&s->best);
    kf_grid turned = kf_grid_turned(&s->best.key, at.turn);
    int n = s->best.lock.size;
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n && !s->gave_up; column++) {
            bool on_edge = row == 0 || row == n - 1 || column == 0 || column == n - 1;
            if (!on_edge && row != column && n > 8) { // a large lock has too many to try them all
                continue;
            }
            kf_grid key = kf_grid_without(&turned, kf_clamp(row - at.down, 0, turned.size - 1),
                                          kf_clamp(column - at.right, 0, turned.size - 1));
            kf_grid lock = kf_grid_without(&s->best.lock, row, column);
            key = kf_grid_turned(&key, -at.turn);
            if (adopt(s, &(kf_puzzle){key, lock}) || adopt(s, &(kf_puzzle){s->best.key, lock}) ||
                adopt(s, &(kf_puzzle){key, s->best.lock})) {
                return true;
            }
        }
    }
    return false;
}

// Sets `count` cells from `first` on, in reading order.
static void fill_run(kf_grid *grid, int first, int count, uint8_t cell) {
    for (int i = first; i < kf_min(first + count, grid->size * grid->size); i++) {
        grid->cell[i / grid->size][i % grid->size] = cell;
    }
}

// Fills the holes under the bumps that `candidate` has lost.
static void fill_under(kf_puzzle *candidate, const kf_grid *old_key, kf_placement at) {
    kf_grid before = kf_placed(old_key, candidate->lock.size, at);
    kf_grid after = kf_placed(&candidate->key, candidate->lock.size, at);
    for (int row = 0; row < before.size; row++) {
        for (int column = 0; column < before.size; column++) {
            if (before.cell[row][column] != after.cell[row][column]) {
                candidate->lock.cell[row][column] = KF_BUMP;
            }
        }
    }
}

// Clears runs of cells, long ones first: bumps with their holes, bumps alone, holes alone.
static bool clear_runs(shrinking *s) {
    int before = kf_puzzle_weight(&s->best);
    int cells = s->best.lock.size * s->best.lock.size;
    kf_placement at = kf_closest(&s->best);
    for (int count = 256; count > 0; count /= 4) {
        for (int first = 0; first < cells && !s->gave_up; first += count) {
            kf_puzzle alone = s->best;
            fill_run(&alone.key, first, count, KF_HOLE);
            kf_puzzle paired = alone;
            fill_under(&paired, &s->best.key, at);
            if (!adopt(s, &paired) && !kf_puzzle_equal(&paired, &alone)) {
                adopt(s, &alone);
            }
            alone = s->best;
            fill_run(&alone.lock, first, count, KF_BUMP);
            adopt(s, &alone);
        }
    }
    return kf_puzzle_weight(&s->best) < before;
}

// Any bump with any hole: the fit that the faulty check believes in need not be the closest.
static bool clear_pairs(shrinking *s) {
    const kf_puzzle best = s->best;
    if (kf_grid_count(&best.key, KF_BUMP) * kf_grid_count(&best.lock, KF_HOLE) > 256) {
        return false;
    }
    int m = best.key.size;
    int n = best.lock.size;
    for (int bump = 0; bump < m * m; bump++) {
        if (best.key.cell[bump / m][bump % m] != KF_BUMP) {
            continue;
        }
        for (int hole = 0; hole < n * n; hole++) {
            if (best.lock.cell[hole / n][hole % n] == KF_HOLE) {
                kf_puzzle candidate = best;
                fill_run(&candidate.key, bump, 1, KF_HOLE);
                fill_run(&candidate.lock, hole, 1, KF_BUMP);
                if (adopt(s, &candidate)) {
                    return true;
                }
            }
        }
    }
    return false;
}

static void cut_down(shrinking *s) {
    bool shrank = true;
    while (shrank && !s->gave_up) {
        shrank = crop_corners(s) || cut_through(s) || clear_runs(s) || clear_pairs(s);
    }
}

// Tries fresh puzzles from the smallest lock up; the first to fail is cut down in its turn.
static bool search_smaller(shrinking *s, kf_random *random) {
    for (int n = KF_MIN_SIZE; n <= s->best.lock.size; n++) {
        int tries = s->shrinker->fresh_tries * KF_MIN_SIZE * KF_MIN_SIZE / (n * n);
        int largest_key = n < s->best.lock.size ? n : s->best.key.size;
        for (int i = 0; i < tries && !s->gave_up; i++) {
            int m = kf_between(random, KF_MIN_SIZE, largest_key);
            kf_sketch sketch = kf_generate_sized(random, m, n);
            if (adopt(s, &sketch.puzzle)) {
                return true;
            }
        }
    }
    return false;
}

bool kf_shrink(kf_puzzle *puzzle, const kf_shrinker *shrinker) {
    shrinking s = {.shrinker = shrinker, .best = *puzzle};
    kf_random random = {1};
    do {
        cut_down(&s);
    } while (search_smaller(&s, &random));
    *puzzle = s.best;
    return !s.gave_up;
}
