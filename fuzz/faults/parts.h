// Correct parts, from which each planted fault is built around its one slip.
//
// A fault is NAME.c, with the line at fault marked "Slip". NAME.json holds a puzzle that exposes
// it, with the right answer; several lines are run in order, in one process.
#ifndef KEYFIT_FAULTS_PARTS_H
#define KEYFIT_FAULTS_PARTS_H

#include "keyfit.h"

// A key's bumps or a lock's holes. Bit c of a row is column c; everything outside size is 0.
typedef struct {
    int size;
    uint32_t row[KF_MAX_SIZE];
} rows;

typedef struct {
    int row, column;
} spot;

// Bottom and right lie just outside the box.
typedef struct {
    int top, left, bottom, right;
} box;

// Does the key, already turned, fit at this slide?
typedef bool placement_test(const rows *bumps, const rows *holes, int down, int right);

// Does the key, already turned, fit at any slide?
typedef bool turn_test(const rows *bumps, const rows *holes);

static inline uint32_t low_bits(int count) {
    return (UINT32_C(1) << count) - 1;
}

static inline bool inside(int size, int row, int column) {
    return row >= 0 && row < size && column >= 0 && column < size;
}

static inline bool has(const rows *set, int row, int column) {
    return inside(set->size, row, column) && (set->row[row] >> column & 1);
}

// The column of the lowest bit, of which there must be one.
static inline int first_column(uint32_t bits) {
    int column = 0;
    while (!(bits >> column & 1)) {
        column++;
    }
    return column;
}

static inline int count_bits(uint32_t bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) {
        count++;
    }
    return count;
}

static inline int count_of(const rows *set) {
    int count = 0;
    for (int row = 0; row < set->size; row++) {
        count += count_bits(set->row[row]);
    }
    return count;
}

static inline rows cells_equal_to(const kf_grid *grid, int value) {
    rows set = {.size = grid->size};
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            set.row[row] |= (uint32_t)(grid->cell[row][column] == value) << column;
        }
    }
    return set;
}

static inline rows bumps_of(const kf_grid *key) {
    return cells_equal_to(key, 1);
}

static inline rows holes_of(const kf_grid *lock) {
    return cells_equal_to(lock, 0);
}

// A quarter turn clockwise.
static inline rows turned(const rows *set) {
    rows result = {.size = set->size};
    for (int row = 0; row < set->size; row++) {
        for (int column = 0; column < set->size; column++) {
            result.row[column] |= (set->row[row] >> column & 1) << (set->size - 1 - row);
        }
    }
    return result;
}

static inline bool same(const rows *a, const rows *b) {
    for (int row = 0; row < KF_MAX_SIZE; row++) {
        if (a->row[row] != b->row[row]) {
            return false;
        }
    }
    return true;
}

// The first member in reading order; false if the set is empty.
static inline bool find_first(const rows *set, spot *first) {
    for (int row = 0; row < set->size; row++) {
        if (set->row[row]) {
            *first = (spot){row, first_column(set->row[row])};
            return true;
        }
    }
    return false;
}

// The bounding box; all zero if the set is empty.
static inline box box_of(const rows *set) {
    spot first;
    if (!find_first(set, &first)) {
        return (box){0};
    }
    box bounds = {.top = first.row};
    uint32_t columns = 0;
    for (int row = first.row; row < set->size; row++) {
        if (set->row[row]) {
            bounds.bottom = row + 1;
            columns |= set->row[row];
        }
    }
    bounds.left = first_column(columns);
    while (columns >> bounds.right) {
        bounds.right++;
    }
    return bounds;
}

static inline uint32_t row_at(const rows *set, int row) {
    return row >= 0 && row < set->size ? set->row[row] : 0;
}

static inline uint32_t slid(uint32_t bits, int right) {
    return right >= 0 ? bits << right : bits >> -right;
}

// The key's bumps that land on one row of the lock.
static inline uint32_t landed(const rows *bumps, const rows *holes, int row, int down, int right) {
    return slid(row_at(bumps, row - down), right) & low_bits(holes->size);
}

// The cells of one lock row where a hole stays empty or a bump meets a bump.
static inline uint32_t misfits(const rows *bumps, const rows *holes, int row, int down, int right) {
    return landed(bumps, holes, row, down, right) ^ holes->row[row];
}

static inline bool fits(const rows *bumps, const rows *holes, int down, int right) {
    for (int row = 0; row < holes->size; row++) {
        if (misfits(bumps, holes, row, down, right)) {
            return false;
        }
    }
    return true;
}

// Some bump must fill the first hole, so only those slides are put to the test.
static inline bool any_slide(const rows *bumps, const rows *holes, placement_test *test) {
    spot hole;
    if (!find_first(holes, &hole)) {
        return true;
    }
    for (int row = 0; row < bumps->size; row++) {
        for (int column = 0; column < bumps->size; column++) {
            if (has(bumps, row, column) &&
                test(bumps, holes, hole.row - row, hole.column - column)) {
                return true;
            }
        }
    }
    return false;
}

static inline bool turn_fits(const rows *bumps, const rows *holes) {
    return any_slide(bumps, holes, fits);
}

// Puts every slide from first to last, both down and right, to the test.
static inline bool any_slide_between(const rows *bumps, const rows *holes, int first, int last,
                                     placement_test *test) {
    for (int down = first; down <= last; down++) {
        for (int right = first; right <= last; right++) {
            if (test(bumps, holes, down, right)) {
                return true;
            }
        }
    }
    return false;
}

// The whole check on packed grids, over the first few turns.
static inline bool search(rows bumps, rows holes, int turns, placement_test *test) {
    for (int turn = 0; turn < turns; turn++) {
        if (any_slide(&bumps, &holes, test)) {
            return true;
        }
        bumps = turned(&bumps);
    }
    return false;
}

// The whole check, around a test of one placement.
static inline bool any_placement(const kf_grid *key, const kf_grid *lock, placement_test *test) {
    return search(bumps_of(key), holes_of(lock), 4, test);
}

// The whole check, around a test of one turn. The test sees only locks that have a hole.
static inline bool any_turn(const kf_grid *key, const kf_grid *lock, turn_test *test) {
    rows bumps = bumps_of(key);
    rows holes = holes_of(lock);
    if (count_of(&holes) == 0) {
        return true;
    }
    for (int turn = 0; turn < 4; turn++) {
        if (test(&bumps, &holes)) {
            return true;
        }
        bumps = turned(&bumps);
    }
    return false;
}

// The first hole of a lock that has one.
static inline spot first_hole(const rows *holes) {
    spot hole = {0};
    find_first(holes, &hole);
    return hole;
}

#endif
