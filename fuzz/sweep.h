// One worker's share of an exhaustive run.
//
// Pairs are numbered: the low M² bits are the key's bumps and the rest the lock's, in Gray code,
// so that each pair differs from the last by one cell. They are dealt out in blocks, in turn, which
// gives every shard and worker a like mix of quick and slow puzzles.
#ifndef KF_SWEEP_H
#define KF_SWEEP_H

#include "catalog.h"
#include "grid.h"
#include "watch.h"

enum { KF_BLOCK = 64 };

typedef struct {
    _Alignas(64) kf_pulse pulse;
    int key_size, lock_size;
    uint64_t end, stride;  // in pairs; the stride is from one of its blocks to the next
    _Atomic uint64_t next; // the pair being tried; the sweep resumes there after a failure
    _Atomic uint64_t pairs, opened;
    _Atomic bool retired[KF_MAX_BUILDS];
    kf_puzzle puzzle; // as the implementations have left it
    bool careful;     // it is compared after every call; set this to start the first block so
    bool failed, wrote, answer; // of `pulse.who`, on the pair `next`
} kf_sweep;

kf_puzzle kf_pair_numbered(int key_size, int lock_size, uint64_t number);

// Does `puzzle` differ from the pair `next`?
bool kf_sweep_was_written(const kf_sweep *sweep);

// In a worker: runs until the end or the first failure. The oracle is implementation 0.
_Noreturn void kf_run_sweep(kf_sweep *sweep, const kf_builds *builds);

#endif
