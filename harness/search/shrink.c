#include "search/shrink.h"

#include "search/generate.h"

typedef struct {
    const kf_shrinker *shrinker;
    kf_puzzle best;
    bool gave_up;
} shrinking;

// The three criteria are the digits of one number: a size is under 32, and there are under 1,024
// bumps and holes.
int kf_puzzle_weight(const kf_puzzle *puzzle) {
    int marks = kf_grid_count(&puzzle->key, KF_BUMP) + kf_grid_count(&puzzle->lock, KF_HOLE);
    return (puzzle->lock.size * 32 + puzzle->key.size) * 1024 + marks;
}

static bool adopt(shrinking *state, const kf_puzzle *candidate) {
    bool legal = candidate->key.size >= KF_MIN_SIZE && candidate->key.size <= candidate->lock.size;
    if (state->gave_up || !legal || kf_puzzle_weight(candidate) >= kf_puzzle_weight(&state->best)) {
        return false;
    }
    kf_trial_result result = state->shrinker->trial(candidate, state->shrinker->context);
    state->gave_up = result == KF_GIVE_UP;
    if (result == KF_FAILS_ALIKE) {
        state->best = *candidate;
    }
    return result == KF_FAILS_ALIKE;
}

// One smaller, with that row and that column taken out.
static kf_grid without(const kf_grid *grid, int row, int column) {
    kf_grid smaller = {.size = grid->size - 1};
    for (int r = 0; r < smaller.size; r++) {
        for (int c = 0; c < smaller.size; c++) {
            int from_row = r < row ? r : r + 1;
            int from_column = c < column ? c : c + 1;
            smaller.cell[r][c] = grid->cell[from_row][from_column];
        }
    }
    return smaller;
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
    return without(grid, row, column);
}

static bool crop_corners(shrinking *state) {
    for (int lock_corner = TOP_LEFT; lock_corner <= NO_CORNER; lock_corner++) {
        for (int key_corner = TOP_LEFT; key_corner <= NO_CORNER; key_corner++) {
            kf_puzzle candidate = {cropped(&state->best.key, key_corner),
                                   cropped(&state->best.lock, lock_corner)};
            if (adopt(state, &candidate)) {
                return true;
            }
        }
    }
    return false;
}

// Takes a row and a column out of the lock, and those that lie on them out of the key, so that the
// closest placement stays as close.
static bool cut_through(shrinking *state) {
    kf_placement at = kf_closest(&state->best);
    kf_grid turned = kf_grid_turned(&state->best.key, at.turn);
    int n = state->best.lock.size;
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n && !state->gave_up; column++) {
            bool on_edge = row == 0 || row == n - 1 || column == 0 || column == n - 1;
            if (!on_edge && row != column && n > 8) { // a large lock has too many to try them all
                continue;
            }
            kf_grid key = without(&turned, kf_clamp(row - at.down, 0, turned.size - 1),
                                  kf_clamp(column - at.right, 0, turned.size - 1));
            kf_grid lock = without(&state->best.lock, row, column);
            key = kf_grid_turned(&key, -at.turn);
            if (adopt(state, &(kf_puzzle){key, lock}) ||
                adopt(state, &(kf_puzzle){state->best.key, lock}) ||
                adopt(state, &(kf_puzzle){key, state->best.lock})) {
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
static bool clear_runs(shrinking *state) {
    int before = kf_puzzle_weight(&state->best);
    int cells = state->best.lock.size * state->best.lock.size;
    kf_placement at = kf_closest(&state->best);
    for (int count = 256; count > 0; count /= 4) {
        for (int first = 0; first < cells && !state->gave_up; first += count) {
            kf_puzzle alone = state->best;
            fill_run(&alone.key, first, count, KF_HOLE);
            kf_puzzle paired = alone;
            fill_under(&paired, &state->best.key, at);
            if (!adopt(state, &paired) && !kf_puzzle_equal(&paired, &alone)) {
                adopt(state, &alone);
            }
            alone = state->best;
            fill_run(&alone.lock, first, count, KF_BUMP);
            adopt(state, &alone);
        }
    }
    return kf_puzzle_weight(&state->best) < before;
}

// Any bump with any hole: the fit that the faulty check believes in need not be the closest.
static bool clear_pairs(shrinking *state) {
    const kf_puzzle best = state->best;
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
                if (adopt(state, &candidate)) {
                    return true;
                }
            }
        }
    }
    return false;
}

static void cut_down(shrinking *state) {
    bool shrank = true;
    while (shrank && !state->gave_up) {
        shrank =
            crop_corners(state) || cut_through(state) || clear_runs(state) || clear_pairs(state);
    }
}

// Tries fresh puzzles from the smallest lock up; the first to fail is cut down next.
static bool search_smaller(shrinking *state, kf_random *random) {
    for (int n = KF_MIN_SIZE; n <= state->best.lock.size; n++) {
        int tries = state->shrinker->fresh_tries * KF_MIN_SIZE * KF_MIN_SIZE / (n * n);
        int largest_key = n < state->best.lock.size ? n : state->best.key.size;
        for (int i = 0; i < tries && !state->gave_up; i++) {
            int m = kf_between(random, KF_MIN_SIZE, largest_key);
            kf_sketch sketch = kf_generate_sized(random, m, n);
            if (adopt(state, &sketch.puzzle)) {
                return true;
            }
        }
    }
    return false;
}

bool kf_shrink(kf_puzzle *puzzle, const kf_shrinker *shrinker) {
    shrinking state = {.shrinker = shrinker, .best = *puzzle};
    kf_random random = {1};
    do {
        cut_down(&state);
    } while (search_smaller(&state, &random));
    *puzzle = state.best;
    return !state.gave_up;
}
