// One worker's part of an exhaustive run.
//
// Pairs are numbered: the low M² bits are the key's bumps and the rest the lock's, in Gray code,
// so that each pair differs from the last by one cell. They are dealt out in blocks, in turn, which
// gives every shard and worker a like mix of quick and slow puzzles.
#ifndef KF_PAIRS_H
#define KF_PAIRS_H

#include "runner/script.h"

#include <stdatomic.h>

enum { KF_PAIRS_A_BLOCK = 64, KF_ORACLE = 0 };

typedef struct {
    _Alignas(64) int key_size, lock_size;
    uint64_t end, stride;  // in pairs; the stride is from one of its blocks to the next
    uint64_t first;        // the block at which this process began
    _Atomic uint64_t next; // the pair being tried; after a failure the work resumes at its block
    _Atomic uint64_t pairs, opened;
} kf_pair_range;

// In a worker whose plug-in KF_ORACLE is the oracle: runs until the end or the first failure.
void kf_run_pairs(void *context);

// A kf_history_fn. Its context is the kf_pair_range.
kf_script kf_pairs_history(void *context, int who);

#endif
