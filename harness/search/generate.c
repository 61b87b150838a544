#include "search/generate.h"

#include "puzzle/family.h"
#include "search/boundary.h"
#include "search/disturb.h"
#include "search/pattern.h"

// Each of these edits the turned key; `seen` is the part of it that lies on the lock.
typedef void key_edit(kf_random *random, kf_grid *key, kf_area seen);

static int cells_in(kf_area area) {
    return (area.bottom - area.top) * (area.right - area.left);
}

static void holes_near_a_power(kf_random *random, kf_grid *key, kf_area seen) {
    kf_force_count(random, key, seen, kf_boundary_count(random, cells_in(seen)));
}

// So few holes that many placements pass every test but the last.
static void few_holes(kf_random *random, kf_grid *key, kf_area seen) {
    int holes = kf_percent(random, 50) ? 1 : kf_between(random, 2, 4);
    kf_force_count(random, key, seen, holes);
}

// A few holes far apart, often in line: long empty stretches that a check may skip or forget.
static void far_holes(kf_random *random, kf_grid *key, kf_area seen) {
    kf_force_count(random, key, seen, 0);
    int row = seen.top;
    int column = kf_boundary_between(random, seen.left, seen.right - 1);
    for (int left = kf_between(random, 2, 5); left > 0; left--) {
        enum { SAME_ROW, ANYWHERE }; // the other two keep the column
        int roll = kf_below(random, 4);
        if (roll != SAME_ROW) {
            row = kf_boundary_between(random, seen.top, seen.bottom - 1);
        }
        if (roll == SAME_ROW || roll == ANYWHERE) {
            column = kf_boundary_between(random, seen.left, seen.right - 1);
        }
        key->cell[row][column] = KF_BUMP;
    }
}

static void copy_area(kf_grid *to, const kf_grid *from, kf_area area, int down, int right) {
    for (int row = area.top; row < area.bottom; row++) {
        for (int column = area.left; column < area.right; column++) {
            to->cell[row + down][column + right] = from->cell[row][column];
        }
    }
}

// Copies of what the lock sees, elsewhere on the key, each wrong by a cell or by its surroundings.
static void add_decoys(kf_random *random, kf_grid *key, kf_area seen) {
    const kf_grid original = *key;
    for (int left = 1 << kf_below(random, 4); left > 0; left--) {
        int down = kf_boundary_between(random, -seen.top, key->size - seen.bottom);
        int right = kf_boundary_between(random, -seen.left, key->size - seen.right);
        int turns = kf_percent(random, 50) ? 0 : kf_below(random, 4);
        int flaw = kf_boundary_between(random, 0, cells_in(seen));
        kf_grid canvas = kf_grid_turned(key, turns);
        copy_area(&canvas, &original, seen, down, right);
        if (flaw < cells_in(seen)) { // the one value past the last cell leaves the copy whole
            int width = seen.right - seen.left;
            canvas.cell[seen.top + down + flaw / width][seen.left + right + flaw % width] ^= 1;
        }
        *key = kf_grid_turned(&canvas, -turns);
    }
    copy_area(key, &original, seen, 0, 0);
}

// On a periodic or symmetric key, one odd cell leaves one fit among many near ones.
static void mark_seen(kf_random *random, kf_grid *key, kf_area seen) {
    int row = kf_boundary_between(random, seen.top, seen.bottom - 1);
    key->cell[row][kf_boundary_between(random, seen.left, seen.right - 1)] ^= 1;
}

void kf_replant(kf_random *random, kf_sketch *sketch) {
    static key_edit *const edits[] = {holes_near_a_power, holes_near_a_power, few_holes,
                                      few_holes,          far_holes,          far_holes,
                                      add_decoys,         mark_seen};
    kf_placement at = sketch->placement;
    kf_area seen = kf_overlap_on_key(sketch);
    if (cells_in(seen) > 0) {
        kf_grid turned = kf_grid_turned(&sketch->puzzle.key, at.turn);
        KF_PICK(random, edits)(random, &turned, seen);
        sketch->puzzle.key = kf_grid_turned(&turned, -at.turn);
    }
    kf_recut(sketch);
}

// A lock that owes nothing to the key.
static kf_grid unrelated_lock(kf_random *random, int size) {
    kf_grid lock = kf_grid_filled(size, KF_BUMP);
    int roll = kf_below(random, 100);
    if (roll < 25) {
        return kf_pattern(random, size);
    }
    if (roll < 45) {
        int holes = kf_boundary_count(random, size * size);
        kf_force_count(random, &lock, (kf_area){0, 0, size, size}, size * size - holes);
    } else if (roll < 93) {
        int holes = roll < 75 ? 1 : kf_between(random, 2, 3);
        for (int i = 0; i < holes; i++) {
            *kf_often_boundary_cell(random, &lock, 40) = KF_HOLE;
        }
    }
    return lock;
}

kf_sketch kf_generate_sized(kf_random *random, int key_size, int lock_size) {
    kf_sketch sketch = {.puzzle.lock.size = lock_size};
    sketch.placement = kf_boundary_placement(random, key_size, lock_size);
    int roll = kf_below(random, 100);
    if (roll < 5) {
        sketch.puzzle =
            kf_sample_puzzle(random, kf_below(random, KF_HEADLINE_FAMILIES), key_size, lock_size);
        return sketch;
    }
    // The pattern is drawn as the lock will see it, so that its full rows stay rows there.
    kf_grid turned = kf_pattern(random, key_size);
    sketch.puzzle.key = kf_grid_turned(&turned, -sketch.placement.turn);
    if (roll < 18) {
        sketch.puzzle.lock = unrelated_lock(random, lock_size);
        return sketch;
    }
    kf_recut(&sketch);
    while (kf_percent(random, 35)) {
        kf_replant(random, &sketch);
    }
    if (roll < 72) {
        kf_disturb(random, &sketch);
    }
    return sketch;
}

static int draw_lock_size(kf_random *random) {
    static const int boundaries[] = {8, 9, 11, 12, 15, 16, 16, 17, 17, 19};
    int roll = kf_below(random, 100);
    if (roll < 20) {
        return kf_between(random, KF_MIN_SIZE, 6);
    }
    if (roll < 35) {
        return KF_PICK(random, boundaries);
    }
    if (roll < 80) { // in proportion to the number of keys that each lock admits
        int size = kf_between(random, KF_MIN_SIZE, KF_MAX_SIZE);
        return kf_max(size, kf_between(random, KF_MIN_SIZE, KF_MAX_SIZE));
    }
    return KF_MAX_SIZE;
}

static int draw_key_size(kf_random *random, int lock_size) {
    int roll = kf_below(random, 100);
    if (roll < 30) {
        return lock_size;
    }
    if (roll < 38) {
        return kf_max(KF_MIN_SIZE, lock_size - 1);
    }
    if (roll < 43) {
        return KF_MIN_SIZE;
    }
    return kf_between(random, KF_MIN_SIZE, lock_size);
}

kf_sketch kf_generate(kf_random *random) {
    int lock_size = draw_lock_size(random);
    int key_size = draw_key_size(random, lock_size);
    return kf_generate_sized(random, key_size, lock_size);
}
