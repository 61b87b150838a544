// Puzzles, and what can be done to one grid.
#ifndef KF_GRID_H
#define KF_GRID_H

#include "keyfit.h"

enum { KF_HOLE = 0, KF_BUMP = 1 };

typedef struct {
    kf_grid key, lock;
} kf_puzzle;

// The signature of every implementation.
typedef bool kf_check_fn(const kf_grid *key, const kf_grid *lock);

static inline int kf_min(int a, int b) {
    return a < b ? a : b;
}

static inline int kf_max(int a, int b) {
    return a > b ? a : b;
}

static inline int kf_clamp(int value, int low, int high) {
    return kf_min(kf_max(value, low), high);
}

static inline bool kf_grid_has(const kf_grid *grid, int row, int column) {
    return row >= 0 && row < grid->size && column >= 0 && column < grid->size;
}

kf_grid kf_grid_filled(int size, uint8_t cell);
kf_grid kf_grid_turned(const kf_grid *grid, int turns); // clockwise; negative turns go back
kf_grid kf_grid_mirrored(const kf_grid *grid);          // left to right
kf_grid kf_grid_transposed(const kf_grid *grid);

// A grid of the given size with `grid` slid onto it; cells that it does not cover are `rest`.
kf_grid kf_grid_moved(const kf_grid *grid, int size, int down, int right, uint8_t rest);

int kf_grid_count(const kf_grid *grid, uint8_t cell);
bool kf_puzzle_equal(const kf_puzzle *a, const kf_puzzle *b);
bool kf_has_holes(const kf_puzzle *puzzle);

// The judge's usual limit on one test.
#define KF_JUDGE_SECONDS 10.0

// A lock with no holes, and a key with a bump in each corner. It opens only with the key wholly off
// the lock, and the judge accepts solutions that say false.
bool kf_judge_overlooks(const kf_puzzle *puzzle);

#endif
