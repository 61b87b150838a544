#include "generate.h"

#include "disturb.h"
#include "family.h"
#include "pattern.h"

// Each of these edits the turned key; `seen` is the part of it that lies on the lock.
typedef void key_edit(kf_random *random, kf_grid *key, kf_area seen);

static int cells_in(kf_area area) {
    return (area.bottom - area.top) * (area.right - area.left);
}

static void round_holes(kf_random *random, kf_grid *key, kf_area seen) {
    kf_force_count(random, key, seen, kf_edgy_count(random, cells_in(seen)));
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
    int column = kf_edgy_between(random, seen.left, seen.right - 1);
    for (int left = kf_between(random, 2, 5); left > 0; left--) {
        int keep = kf_below(random, 4);
        row = keep == 0 ? row : kf_edgy_between(random, seen.top, seen.bottom - 1);
        column = keep >= 2 ? column : kf_edgy_between(random, seen.left, seen.right - 1);
        key->cell[row][column] = KF_BUMP;
    }
}

// Copies of what the lock sees, elsewhere on the key, each wrong by a cell or by its surroundings.
static void add_decoys(kf_random *random, kf_grid *key, kf_area seen) {
    const kf_grid original = *key;
    for (int left = 1 << kf_below(random, 4); left > 0; left--) {
        int down = kf_edgy_between(random, -seen.top, key->size - seen.bottom);
        int right = kf_edgy_between(random, -seen.left, key->size - seen.right);
        int turns = kf_percent(random, 50) ? 0 : kf_below(random, 4);
        int flaw = kf_edgy_between(random, 0, cells_in(seen));
        kf_grid canvas = kf_grid_turned(key, turns);
        for (int row = seen.top; row < seen.bottom; row++) {
            for (int column = seen.left; column < seen.right; column++) {
                canvas.cell[row + down][column + right] = original.cell[row][column] ^ (!flaw--);
            }
        }
        *key = kf_grid_turned(&canvas, -turns);
    }
    for (int row = seen.top; row < seen.bottom; row++) {
        for (int column = seen.left; column < seen.right; column++) {
            key->cell[row][column] = original.cell[row][column];
        }
    }
}

// On a periodic or symmetric key, one odd cell leaves one fit among many near ones.
static void mark_seen(kf_random *random, kf_grid *key, kf_area seen) {
    int row = kf_edgy_between(random, seen.top, seen.bottom - 1);
    key->cell[row][kf_edgy_between(random, seen.left, seen.right - 1)] ^= 1;
}

void kf_replant(kf_random *random, kf_sketch *sketch) {
    static key_edit *const edits[] = {round_holes, round_holes, few_holes,  few_holes,
                                      far_holes,   far_holes,   add_decoys, mark_seen};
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
        int holes = kf_edgy_count(random, size * size);
        kf_force_count(random, &lock, (kf_area){0, 0, size, size}, size * size - holes);
    } else if (roll < 93) {
        for (int holes = roll < 75 ? 1 : kf_between(random, 2, 3); holes > 0; holes--) {
            *(kf_percent(random, 40) ? kf_edgy_cell : kf_random_cell)(random, &lock) = KF_HOLE;
        }
    }
    return lock;
}

kf_sketch kf_generate_sized(kf_random *random, int key_size, int lock_size) {
    kf_sketch sketch = {.puzzle.lock.size = lock_size};
    sketch.placement = kf_edgy_placement(random, key_size, lock_size);
    int roll = kf_below(random, 100);
    if (roll < 5) {
        sketch.puzzle =
            kf_families[kf_below(random, KF_HEADLINE_FAMILIES)].draw(random, key_size, lock_size);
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

kf_sketch kf_generate(kf_random *random) {
    static const int boundaries[] = {8, 9, 11, 12, 15, 16, 16, 17, 17, 19};
    int roll = kf_below(random, 100);
    int n = KF_MAX_SIZE;
    if (roll < 20) {
        n = kf_between(random, KF_MIN_SIZE, 6);
    } else if (roll < 35) {
        n = KF_PICK(random, boundaries);
    } else if (roll < 80) { // in proportion to the number of keys that each lock admits
        n = kf_between(random, KF_MIN_SIZE, KF_MAX_SIZE);
        n = kf_max(n, kf_between(random, KF_MIN_SIZE, KF_MAX_SIZE));
    }
    roll = kf_below(random, 100);
    int m = roll < 30 ? n : kf_max(KF_MIN_SIZE, n - 1);
    if (roll >= 38) {
        m = roll < 43 ? KF_MIN_SIZE : kf_between(random, KF_MIN_SIZE, n);
    }
    return kf_generate_sized(random, m, n);
}
