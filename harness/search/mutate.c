#include "search/mutate.h"

#include "search/disturb.h"
#include "search/generate.h"
#include "search/pattern.h"

static void keep_overlap(kf_sketch *sketch) {
    int first = 1 - sketch->puzzle.key.size;
    int last = sketch->puzzle.lock.size - 1;
    sketch->placement.down = kf_clamp(sketch->placement.down, first, last);
    sketch->placement.right = kf_clamp(sketch->placement.right, first, last);
}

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
        kf_edgy_placement(random, sketch->puzzle.key.size, sketch->puzzle.lock.size);
}

void kf_turn_key_alone(kf_random *random, kf_sketch *sketch) {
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
    *kf_edgy_cell(random, &sketch->puzzle.key) ^= 1;
}

static void retouch_key(kf_random *random, kf_sketch *sketch) {
    kf_retouch(random, &sketch->puzzle.key);
}

static void new_key(kf_random *random, kf_sketch *sketch) {
    sketch->puzzle.key = kf_pattern(random, sketch->puzzle.key.size);
}

static void finish(kf_random *random, kf_sketch *sketch, bool should_open) {
    keep_overlap(sketch);
    kf_recut(sketch);
    if (!should_open) {
        kf_disturb(random, sketch);
    }
}

void kf_mutate(kf_random *random, kf_sketch *sketch, bool should_open) {
    static void (*const changes[])(kf_random *, kf_sketch *) = {
        change_sizes, change_sizes,  nudge,       place_anew, kf_turn_key_alone, turn_lock,
        shift_key,    flip_key_cell, retouch_key, new_key,    kf_replant,        kf_replant,
    };
    // With no change, the next call sees the same key or lock again, which exposes stale caches.
    if (kf_percent(random, 80)) {
        do {
            KF_PICK(random, changes)(random, sketch);
        } while (kf_percent(random, 25));
    }
    finish(random, sketch, should_open);
}

void kf_cross(kf_random *random, kf_sketch *sketch, const kf_sketch *other, bool should_open) {
    kf_grid *key = &sketch->puzzle.key;
    if (kf_percent(random, 50)) {
        kf_grid donor = other->puzzle.key;
        resize(random, &donor, key->size, KF_HOLE);
        for (int row = kf_between(random, 1, key->size - 1); row < key->size; row++) {
            for (int column = 0; column < key->size; column++) {
                key->cell[row][column] = donor.cell[row][column];
            }
        }
    } else {
        resize(random, key, other->puzzle.key.size, KF_HOLE);
        sketch->puzzle.lock = other->puzzle.lock;
        sketch->placement = other->placement;
        if (!should_open) {
            return;
        }
    }
    finish(random, sketch, should_open);
}
