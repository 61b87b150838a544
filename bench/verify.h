// Nothing is timed before its answers have been checked.
#ifndef KF_VERIFY_H
#define KF_VERIFY_H

#include "catalog.h"
#include "pool.h"
#include "watch.h"

typedef struct {
    bool failed;
    kf_text how; // "says true where the rule says false, on …"
    // For each pool: how many were checked before the time ran out, and the seconds that one took.
    int checked[KF_MAX_POOLS];
    double cost[KF_MAX_POOLS];
} kf_audit;

// Runs the pools in a worker, and then a quick round of the fuzzer's puzzles of all sizes. The
// read floor, which has no right answer, is only given its cost.
kf_audit kf_verify(const kf_build *build, const kf_pool *pools, int count, double timeout);

bool kf_is_floor(const kf_build *build);

// Waits for a worker that calls an implementation. If it crashes or hangs, `how` says so.
kf_worker_state kf_await(kf_worker *worker, double timeout, kf_text *how);

// Saves the puzzle among the fuzzer's failures, and adds to `how` the command that draws it.
void kf_save_failure(const kf_build *build, const kf_puzzle *puzzle, double timeout, kf_text *how);

#endif
