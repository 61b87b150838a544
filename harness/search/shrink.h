// Making a failing puzzle as small as it can be: the lock's size first, then the key's, then the
// number of the key's bumps and the lock's holes.
#ifndef KF_SHRINK_H
#define KF_SHRINK_H

#include "puzzle/grid.h"

// By that order, a smaller puzzle weighs less.
int kf_puzzle_weight(const kf_puzzle *puzzle);

typedef enum {
    KF_PASSES, // or fails in another way
    KF_FAILS_ALIKE,
    KF_GIVE_UP, // out of time, or interrupted
} kf_trial_result;

typedef struct {
    // Runs one legal candidate. It must survive whatever the candidate does to the code under test.
    kf_trial_result (*trial)(const kf_puzzle *candidate, void *context);
    void *context;
    // Cutting a puzzle down can get stuck, so smaller locks are also searched afresh. This is the
    // number of puzzles for the 3×3 lock; each larger lock gets fewer, in proportion to its area.
    int fresh_tries;
} kf_shrinker;

// Replaces `puzzle`, which fails, with the smallest that fails alike; the last candidate to get
// KF_FAILS_ALIKE is always that one. False if the trial gave up first.
bool kf_shrink(kf_puzzle *puzzle, const kf_shrinker *shrinker);

#endif
