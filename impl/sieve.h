// The sieve, less its six primitives, which each instruction set's file supplies.
//
// The lock's first hole is the anchor, and a placement is named by the bump of the key that fills
// it. So the placements of one turn are a bit matrix, which starts as the turned key itself. A
// probe is one more cell of the lock, (dy, dx) from the anchor. The key shifted by (dy, dx) shows
// what every placement puts on that cell, and one AND a row strikes out all that get it wrong.
//
// A few probes go first. Survivors are then verified one by one, and the cell that refutes one is
// the next probe, since it tends to refute its neighbours too.
#ifndef KF_SIEVE_H
#define KF_SIEVE_H

#include "bits.h"

enum { MATRIX_ROWS = 32, HOLE_PROBES = 6, MOST_PROBES = HOLE_PROBES + 8 };

// The lanes from SIDE on are 0.
typedef struct {
    _Alignas(64) uint32_t row[MATRIX_ROWS];
} matrix;

// The number of bumps.
static int count(const kf_grid *grid);

// Both write the grid's 20 rows as bits, and may write zeros after them, up to MATRIX_ROWS. The
// second turns it a quarter clockwise; where in the 20×20 frame it then lies does not matter.
static void pack(const kf_grid *grid, uint32_t *to);
static void pack_turned(const kf_grid *grid, uint32_t *to);

// live[r] &= slid(key[r], right) ^ invert. MATRIX_ROWS of the key's may be read.
static void sift(matrix *live, const uint32_t *key, int right, uint32_t invert);

// Bit r is set if row r is not 0.
static uint32_t occupied(const matrix *bits);

// Bit r is set if slid(key[r], right) & window[r] differs from holes[r].
static uint32_t misfits(const uint32_t *key, int right, const matrix *window, const matrix *holes);

typedef struct {
    int row, column;
} cell;

typedef struct {
    matrix holes, window; // the window has a bit for each cell of the lock
    cell anchor, probes[MOST_PROBES];
    int probe_count;
} plan;

static inline void probe(matrix *live, const uint32_t *key, const plan *lock, cell at) {
    uint32_t is_hole = lock->holes.row[at.row] >> at.column & 1;
    sift(live, key + at.row - lock->anchor.row, lock->anchor.column - at.column, is_hole - 1);
}

// The two ends of rows taken from the bottom up and the top down reach furthest from the anchor;
// the cells round it rule out a key that is dense there.
static inline void choose_probes(plan *lock, uint32_t hole_rows, int size) {
    int chosen = 0;
    for (bool from_bottom = true; hole_rows && chosen < HOLE_PROBES; from_bottom = !from_bottom) {
        int row = from_bottom ? highest_bit(hole_rows) : lowest_bit(hole_rows);
        hole_rows ^= 1U << row;
        lock->probes[chosen++] = (cell){row, highest_bit(lock->holes.row[row])};
        lock->probes[chosen++] = (cell){row, lowest_bit(lock->holes.row[row])};
    }
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            cell at = {lock->anchor.row + dy, lock->anchor.column + dx};
            if (dy || dx) {
                lock->probes[chosen] = at;
                chosen += (unsigned)at.row < (unsigned)size && (unsigned)at.column < (unsigned)size;
            }
        }
    }
    lock->probe_count = chosen;
}

static inline bool some_placement_fits(const uint32_t *key, const plan *lock) {
    matrix live;
    memcpy(live.row, key, sizeof live.row);
    for (int i = 0; i < lock->probe_count; i++) {
        probe(&live, key, lock, lock->probes[i]);
        if (i == 1 && !occupied(&live)) {
            return false;
        }
    }
    for (uint32_t alive = occupied(&live); alive; alive = occupied(&live)) {
        int row = lowest_bit(alive);
        const uint32_t *placed = key + row - lock->anchor.row;
        int right = lock->anchor.column - lowest_bit(live.row[row]);
        uint32_t wrong_rows = misfits(placed, right, &lock->window, &lock->holes);
        if (!wrong_rows) {
            return true;
        }
        int wrong = highest_bit(wrong_rows);
        uint32_t seen = slid(placed[wrong], right) & lock->window.row[wrong];
        probe(&live, key, lock, (cell){wrong, lowest_bit(seen ^ lock->holes.row[wrong])});
    }
    return false;
}

static inline bool sieve(const kf_grid *key, const kf_grid *lock) {
    int n = lock->size;
    int holes = n * n - count(lock);
    if (holes == 0 || holes > count(key)) {
        return holes == 0;
    }
    plan wanted;
    memset(wanted.holes.row + 16, 0, sizeof wanted.holes / 2);
    pack(lock, wanted.holes.row);
    uint32_t hole_columns = 0;
    for (int row = 0; row < MATRIX_ROWS; row++) {
        wanted.window.row[row] = row < n ? (1U << n) - 1 : 0;
        wanted.holes.row[row] ^= wanted.window.row[row];
        hole_columns |= wanted.holes.row[row];
    }
    uint32_t hole_rows = occupied(&wanted.holes);
    if ((hole_rows >> lowest_bit(hole_rows) | hole_columns >> lowest_bit(hole_columns)) >>
        key->size) {
        return false; // the holes' bounding box is larger than the key
    }
    wanted.anchor.row = lowest_bit(hole_rows);
    wanted.anchor.column = lowest_bit(wanted.holes.row[wanted.anchor.row]);
    choose_probes(&wanted, hole_rows, n);

    // Two turns of the key are kept, with empty rows round each for the probes that miss it.
    uint32_t turns[SIDE + 2 * (SIDE + MATRIX_ROWS)] = {0};
    uint32_t *upright = turns + SIDE;
    uint32_t *upside_down = upright + SIDE + MATRIX_ROWS;
    for (int quarter = 0; quarter < 2; quarter++) {
        (quarter ? pack_turned : pack)(key, upright);
        if (some_placement_fits(upright, &wanted)) {
            return true;
        }
        half_turn(upright, upside_down);
        if (some_placement_fits(upside_down, &wanted)) {
            return true;
        }
    }
    return false;
}

#endif
