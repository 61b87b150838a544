#include "search/step.h"

#include "puzzle/family.h"
#include "search/mutate.h"

// Swaps a cell that holds `cell` with one nearby.
static void move_one(kf_random *random, kf_grid *grid, uint8_t cell) {
    int last = grid->size - 1;
    for (int tries = 0; tries < grid->size * grid->size; tries++) {
        int row = kf_below(random, grid->size);
        int column = kf_below(random, grid->size);
        if (grid->cell[row][column] == cell) {
            int reach = kf_percent(random, 50) ? 1 : last;
            int to_row = kf_clamp(row + kf_between(random, -reach, reach), 0, last);
            int to_column = kf_clamp(column + kf_between(random, -reach, reach), 0, last);
            grid->cell[row][column] = grid->cell[to_row][to_column];
            grid->cell[to_row][to_column] = cell;
            return;
        }
    }
}

static void flip_in_key(kf_random *random, kf_sketch *sketch) {
    *kf_random_cell(random, &sketch->puzzle.key) ^= 1;
}

static void move_in_key(kf_random *random, kf_sketch *sketch) {
    move_one(random, &sketch->puzzle.key, kf_percent(random, 70) ? KF_BUMP : KF_HOLE);
}

static void flip_in_lock(kf_random *random, kf_sketch *sketch) {
    *kf_random_cell(random, &sketch->puzzle.lock) ^= 1;
}

static void move_in_lock(kf_random *random, kf_sketch *sketch) {
    move_one(random, &sketch->puzzle.lock, KF_HOLE);
}

// So that a puzzle which opens goes on doing so.
static void flip_in_both(kf_random *random, kf_sketch *sketch) {
    flip_in_key(random, sketch);
    kf_recut(sketch);
}

// An offset at which the key covers those rows, or columns, of the lock; often only just.
static int offset_over(kf_random *random, int first, int last, int key_size) {
    return kf_edgy_between(random, kf_min(last - key_size + 1, first), first);
}

// Changes the key where it lies on the lock, so that it fits at a new placement. A search that was
// long because nothing fitted must now find that one, perhaps at its very end.
static void fit_key_to_lock(kf_random *random, kf_sketch *sketch) {
    kf_puzzle *puzzle = &sketch->puzzle;
    kf_area holes = kf_hole_box(sketch);
    kf_placement *at = &sketch->placement;
    at->turn = kf_below(random, 4);
    at->down = offset_over(random, holes.top, holes.bottom - 1, puzzle->key.size);
    at->right = offset_over(random, holes.left, holes.right - 1, puzzle->key.size);
    kf_grid turned = kf_grid_turned(&puzzle->key, at->turn);
    kf_area overlap = kf_overlap(sketch);
    for (int row = overlap.top; row < overlap.bottom; row++) {
        for (int column = overlap.left; column < overlap.right; column++) {
            turned.cell[row - at->down][column - at->right] = !puzzle->lock.cell[row][column];
        }
    }
    puzzle->key = kf_grid_turned(&turned, -at->turn);
}

static void mutate(kf_random *random, kf_sketch *sketch) {
    kf_mutate(random, sketch, kf_percent(random, 50));
}

void kf_small_step(kf_random *random, kf_sketch *sketch) {
    static void (*const steps[])(kf_random *, kf_sketch *) = {
        flip_in_key,     flip_in_key,     flip_in_key,       flip_in_key,  move_in_key,
        move_in_key,     move_in_key,     flip_in_lock,      move_in_lock, flip_in_both,
        fit_key_to_lock, fit_key_to_lock, kf_turn_key_alone, mutate,
    };
    do {
        KF_PICK(random, steps)(random, sketch);
    } while (kf_percent(random, 25));
}
