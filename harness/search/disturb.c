#include "search/disturb.h"

#include "puzzle/family.h"
#include "search/boundary.h"

#include <string.h>

// A cell of the area widened by `margin`, with its edges favoured.
static uint8_t *cell_in(kf_random *random, kf_grid *lock, kf_area area, int margin) {
    int last = lock->size - 1;
    int top = kf_clamp(area.top - margin, 0, last);
    int left = kf_clamp(area.left - margin, 0, last);
    int row = kf_boundary_between(random, top, kf_clamp(area.bottom - 1 + margin, top, last));
    int column = kf_boundary_between(random, left, kf_clamp(area.right - 1 + margin, left, last));
    return &lock->cell[row][column];
}

static void flip_under_key(kf_random *random, kf_sketch *sketch) {
    *cell_in(random, &sketch->puzzle.lock, kf_overlap(sketch), 0) ^= 1;
}

static void flip_near_holes(kf_random *random, kf_sketch *sketch) {
    *cell_in(random, &sketch->puzzle.lock, kf_hole_box(sketch), kf_below(random, 2)) ^= 1;
}

static void flip_anywhere(kf_random *random, kf_sketch *sketch) {
    *kf_often_boundary_cell(random, &sketch->puzzle.lock, 60) ^= 1;
}

// A bump of the key that meets a bump of the lock, however far from the holes.
static void add_clash(kf_random *random, kf_sketch *sketch) {
    kf_placement at = sketch->placement;
    kf_area on_key = kf_overlap_on_key(sketch);
    kf_grid turned = kf_grid_turned(&sketch->puzzle.key, at.turn);
    uint8_t *cell = cell_in(random, &turned, on_key, 0);
    for (int tries = 0; tries < 8 && *cell == KF_BUMP; tries++) {
        cell = cell_in(random, &turned, on_key, 0);
    }
    *cell ^= 1;
    sketch->puzzle.key = kf_grid_turned(&turned, -at.turn);
}

// Keeps the number of holes, so that counting alone cannot tell.
static void move_hole(kf_random *random, kf_sketch *sketch) {
    kf_area area = kf_percent(random, 60) ? kf_hole_box(sketch) : kf_overlap(sketch);
    int margin = kf_percent(random, 20) ? 1 : 0;
    for (int tries = 0; tries < 32; tries++) {
        uint8_t *from = cell_in(random, &sketch->puzzle.lock, area, margin);
        uint8_t *to = cell_in(random, &sketch->puzzle.lock, area, margin);
        if (*from != *to) {
            *from ^= 1;
            *to ^= 1;
            return;
        }
    }
}

// Fills the first hole as seen from one side, which shrinks the holes' bounding box.
static void fill_outermost(kf_random *random, kf_sketch *sketch) {
    int turns = kf_below(random, 4);
    kf_grid lock = kf_grid_turned(&sketch->puzzle.lock, turns);
    for (int i = 0; i < lock.size * lock.size; i++) {
        if (lock.cell[i / lock.size][i % lock.size] == KF_HOLE) {
            lock.cell[i / lock.size][i % lock.size] = KF_BUMP;
            break;
        }
    }
    sketch->puzzle.lock = kf_grid_turned(&lock, -turns);
}

// Changes a few cells within two neighbouring rows: what a carry or a weak checksum cancels.
static void smudge(kf_random *random, kf_sketch *sketch) {
    kf_grid *lock = &sketch->puzzle.lock;
    kf_area overlap = kf_overlap(sketch);
    int top = kf_between(random, overlap.top, kf_max(overlap.top, overlap.bottom - 2));
    int left = kf_between(random, overlap.left, kf_max(overlap.left, overlap.right - 2));
    kf_area patch = {top, left, top + 2, left + kf_between(random, 2, 9)};
    for (int flips = kf_between(random, 2, 4); flips > 0; flips--) {
        *cell_in(random, lock, patch, 0) ^= 1;
    }
}

// Flips two cells of a row or of a column, or the four corners of a rectangle. Where the cells
// alternate, the counts of rows and columns stay as they were; their parities always do.
static void flip_in_pairs(kf_random *random, kf_sketch *sketch) {
    static const int gaps[] = {1, 1, 1, 2, 3, 4, 8, 16};
    kf_grid *lock = &sketch->puzzle.lock;
    kf_area box = kf_hole_box(sketch);
    enum { IN_ROW, IN_COLUMN }; // the other two shapes are rectangles
    int shape = kf_below(random, 4);
    bool is_rectangle = shape != IN_ROW && shape != IN_COLUMN;
    bool must_alternate = kf_percent(random, 75);
    for (int tries = 0; tries < 64; tries++) {
        int top = kf_between(random, box.top, kf_max(box.top, box.bottom - 1));
        int left = kf_between(random, box.left, kf_max(box.left, box.right - 1));
        int bottom = shape == IN_ROW ? top : top + KF_PICK(random, gaps);
        int right = shape == IN_COLUMN ? left : left + KF_PICK(random, gaps);
        if (bottom >= box.bottom || right >= box.right) {
            continue;
        }
        uint8_t first = lock->cell[top][left];
        bool alternates = first != lock->cell[bottom][right];
        if (is_rectangle) {
            alternates = first == lock->cell[bottom][right] && first != lock->cell[top][right] &&
                         first != lock->cell[bottom][left];
        }
        if (must_alternate && !alternates) {
            continue;
        }
        lock->cell[top][left] ^= 1;
        lock->cell[bottom][right] ^= 1;
        if (is_rectangle) {
            lock->cell[top][right] ^= 1;
            lock->cell[bottom][left] ^= 1;
        }
        return;
    }
    flip_near_holes(random, sketch);
}

static void mirror_key(kf_random *random, kf_sketch *sketch) {
    kf_grid *key = &sketch->puzzle.key;
    *key = kf_percent(random, 50) ? kf_grid_mirrored(key) : kf_grid_transposed(key);
}

// Swaps a row with the next, slides it by a cell, or fills it; or does so to a column.
static void spoil_line(kf_random *random, kf_sketch *sketch) {
    kf_grid *lock = &sketch->puzzle.lock;
    int turns = kf_below(random, 4);
    *lock = kf_grid_turned(lock, turns);
    kf_area box = kf_hole_box(sketch);
    int last = lock->size - 1;
    int row = kf_min(kf_boundary_between(random, box.top, kf_max(box.top, box.bottom - 1)), last);
    int beside = row == last ? row - 1 : row + 1;
    kf_grid before = *lock;
    enum { SWAP, SLIDE, FILL, KINDS };
    int kind = kf_below(random, KINDS);
    if (kind == SWAP) {
        memcpy(lock->cell[row], before.cell[beside], KF_MAX_SIZE);
        memcpy(lock->cell[beside], before.cell[row], KF_MAX_SIZE);
    } else {
        memset(lock->cell[row], KF_BUMP, (size_t)lock->size);
        if (kind == SLIDE) {
            memcpy(lock->cell[row] + 1, before.cell[row], (size_t)last);
        }
    }
    *lock = kf_grid_turned(lock, -turns);
}

// Cuts the lock as a check would see it whose rows wrap round, or run on into the next.
static void wrap_cut(kf_random *random, kf_sketch *sketch) {
    static const int strides[] = {0, 0, 0, 16, KF_MAX_SIZE, 32};
    kf_grid *lock = &sketch->puzzle.lock;
    kf_placement at = sketch->placement;
    kf_grid key = kf_grid_turned(&sketch->puzzle.key, at.turn);
    int stride = kf_max(KF_PICK(random, strides), lock->size);
    bool runs_on = kf_percent(random, 50);
    bool rows_wrap = !runs_on && kf_percent(random, 50);
    *lock = kf_grid_filled(lock->size, KF_BUMP);
    for (int r = 0; r < key.size; r++) {
        for (int c = 0; c < key.size; c++) {
            int row = r + at.down;
            int column = c + at.right;
            int carry = 0;
            if (column < 0) {
                carry = -1;
            } else if (column >= stride) {
                carry = 1;
            }
            column -= carry * stride;
            if (runs_on) {
                row += carry;
            } else if (rows_wrap) {
                row = (row + stride) % stride;
            }
            if (key.cell[r][c] && kf_grid_has(lock, row, column)) {
                lock->cell[row][column] = KF_HOLE;
            }
        }
    }
}

// Slides the holes inward: they still match a piece of the key, but the rest of it now clashes.
static void slide_holes(kf_random *random, kf_sketch *sketch) {
    kf_grid *lock = &sketch->puzzle.lock;
    kf_area box = kf_hole_box(sketch);
    int reach = kf_percent(random, 60) ? 1 : lock->size;
    int down = kf_between(random, kf_max(-box.top, -reach), kf_min(lock->size - box.bottom, reach));
    int right =
        kf_between(random, kf_max(-box.left, -reach), kf_min(lock->size - box.right, reach));
    *lock = kf_grid_moved(lock, lock->size, down, right, KF_BUMP);
}

void kf_disturb(kf_random *random, kf_sketch *sketch) {
    static void (*const changes[])(kf_random *, kf_sketch *) = {
        flip_under_key, flip_under_key, flip_near_holes, flip_near_holes, flip_anywhere,
        flip_anywhere,  add_clash,      add_clash,       add_clash,       move_hole,
        move_hole,      flip_in_pairs,  flip_in_pairs,   mirror_key,      spoil_line,
        wrap_cut,       slide_holes,    fill_outermost,  fill_outermost,  smudge,
    };
    KF_PICK(random, changes)(random, sketch);
}
