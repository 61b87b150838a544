#include "search/mutate.h"

#include "puzzle/family.h"
#include "search/boundary.h"
#include "search/disturb.h"
#include "search/generate.h"
#include "search/pattern.h"

#include <string.h>

// Grows or crops a grid at one of its corners.
static void resize(kf_random *random, kf_grid *grid, int size, uint8_t rest) {
    int down = kf_percent(random, 50) ? size - grid->size : 0;
    int right = kf_percent(random, 50) ? size - grid->size : 0;
    *grid = kf_grid_moved(grid, size, down, right, rest);
}

static void change_sizes(kf_random *random, kf_sketch *sketch) {
    kf_puzzle *puzzle = &sketch->puzzle;
    int reach = kf_percent(random, 70) ? 1 : KF_MAX_SIZE / 2;
    int n =
        kf_clamp(puzzle->lock.size + kf_between(random, -reach, reach), KF_MIN_SIZE, KF_MAX_SIZE);
    int m = kf_clamp(puzzle->key.size + kf_between(random, -reach, reach), KF_MIN_SIZE, n);
    resize(random, &puzzle->key, m, kf_percent(random, 30) ? KF_BUMP : KF_HOLE);
    resize(random, &puzzle->lock, n, KF_BUMP);
}

static void nudge(kf_random *random, kf_sketch *sketch) {
    sketch->placement.down += kf_between(random, -1, 1);
    sketch->placement.right += kf_between(random, -1, 1);
}

static void place_anew(kf_random *random, kf_sketch *sketch) {
    sketch->placement =
        kf_boundary_placement(random, sketch->puzzle.key.size, sketch->puzzle.lock.size);
}

// The lock keeps its holes, and another turn is needed to fill them.
static void turn_key_alone(kf_random *random, kf_sketch *sketch) {
    int turns = kf_between(random, 1, 3);
    sketch->puzzle.key = kf_grid_turned(&sketch->puzzle.key, turns);
    sketch->placement.turn = (sketch->placement.turn + 4 - turns) % 4;
}

// The same fit, at another corner of the lock.
static void turn_lock(kf_random *random, kf_sketch *sketch) {
    int slack = sketch->puzzle.lock.size - sketch->puzzle.key.size;
    for (int turns = kf_between(random, 1, 3); turns > 0; turns--) {
        kf_placement at = sketch->placement;
        sketch->placement = (kf_placement){(at.turn + 1) % 4, at.right, slack - at.down};
    }
}

static void shift_key(kf_random *random, kf_sketch *sketch) {
    kf_grid *key = &sketch->puzzle.key;
    int down = kf_between(random, -1, 1);
    *key = kf_grid_moved(key, key->size, down, kf_between(random, -1, 1), KF_HOLE);
}

static void flip_key_cell(kf_random *random, kf_sketch *sketch) {
    *kf_boundary_cell(random, &sketch->puzzle.key) ^= 1;
}

static void retouch_key(kf_random *random, kf_sketch *sketch) {
    kf_retouch(random, &sketch->puzzle.key);
}

static void new_key(kf_random *random, kf_sketch *sketch) {
    sketch->puzzle.key = kf_pattern(random, sketch->puzzle.key.size);
}

// The changes may have left the key off the lock, so it is first brought back.
static void cut_again(kf_random *random, kf_sketch *sketch, bool should_open) {
    int first = 1 - sketch->puzzle.key.size;
    int last = sketch->puzzle.lock.size - 1;
    sketch->placement.down = kf_clamp(sketch->placement.down, first, last);
    sketch->placement.right = kf_clamp(sketch->placement.right, first, last);
    kf_recut(sketch);
    if (!should_open) {
        kf_disturb(random, sketch);
    }
}

void kf_mutate(kf_random *random, kf_sketch *sketch, bool should_open) {
    static void (*const changes[])(kf_random *, kf_sketch *) = {
        change_sizes, change_sizes,  nudge,       place_anew, turn_key_alone, turn_lock,
        shift_key,    flip_key_cell, retouch_key, new_key,    kf_replant,     kf_replant,
    };
    // With no change, the next call sees the same key or lock again, which exposes stale caches.
    if (kf_percent(random, 80)) {
        do {
            KF_PICK(random, changes)(random, sketch);
        } while (kf_percent(random, 25));
    }
    cut_again(random, sketch, should_open);
}

void kf_cross(kf_random *random, kf_sketch *sketch, const kf_sketch *other, bool should_open) {
    kf_grid *key = &sketch->puzzle.key;
    if (kf_percent(random, 50)) {
        kf_grid donor = other->puzzle.key;
        resize(random, &donor, key->size, KF_HOLE);
        for (int row = kf_between(random, 1, key->size - 1); row < key->size; row++) {
            memcpy(key->cell[row], donor.cell[row], sizeof donor.cell[row]);
        }
    } else {
        resize(random, key, other->puzzle.key.size, KF_HOLE);
        sketch->puzzle.lock = other->puzzle.lock;
        sketch->placement = other->placement;
        if (!should_open) {
            return;
        }
    }
    cut_again(random, sketch, should_open);
}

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
    return kf_boundary_between(random, kf_min(last - key_size + 1, first), first);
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

static void mutate_either_way(kf_random *random, kf_sketch *sketch) {
    kf_mutate(random, sketch, kf_percent(random, 50));
}

void kf_small_step(kf_random *random, kf_sketch *sketch) {
    static void (*const steps[])(kf_random *, kf_sketch *) = {
        flip_in_key,     flip_in_key,     flip_in_key,    flip_in_key,       move_in_key,
        move_in_key,     move_in_key,     flip_in_lock,   move_in_lock,      flip_in_both,
        fit_key_to_lock, fit_key_to_lock, turn_key_alone, mutate_either_way,
    };
    do {
        KF_PICK(random, steps)(random, sketch);
    } while (kf_percent(random, 25));
}
