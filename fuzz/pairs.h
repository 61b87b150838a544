// One job's part of an exhaustive run.
//
// Pairs are numbered: the low M² bits are the key's bumps and the rest the lock's, in Gray code,
// so that each pair differs from the last by one cell. They are dealt out in blocks, like cards,
// which gives every shard and job a like mix of quick and slow puzzles.
//
// A job has a worker for each build. They go through a batch of its blocks one after another: the
// oracle first, which leaves its answers for the others.
#ifndef KF_PAIRS_H
#define KF_PAIRS_H

#include "runner/worker/script.h"

#include <stdatomic.h>

#define KF_PAIRS_TASK "pairs"

enum { KF_PAIRS_A_BLOCK = 64, KF_BLOCKS_A_BATCH = 1024 };

// Of all shards. The sizes must have under 2^64 pairs.
static inline uint64_t kf_blocks_of_pairs(int key_size, int lock_size) {
    return (UINT64_C(1) << (key_size * key_size + lock_size * lock_size)) / KF_PAIRS_A_BLOCK;
}

// Within a job, blocks and pairs are counted from its own first.
typedef struct {
    int key_size, lock_size;
    uint64_t first_block, stride; // among all blocks: its first, and from one of its to the next
    uint64_t from, to;            // the blocks of the batch
    bool is_oracle;               // the worker that is at the batch

    // From the worker.
    _Atomic uint64_t pair; // that is being tried
    bool oracle_is_wrong;  // on that pair
    uint64_t answers[KF_BLOCKS_A_BATCH];
} kf_pairs_job;

// The job's pair with that index. Its answer is left out.
kf_call kf_pair_at(const kf_pairs_job *job, uint64_t index);

// In a worker: goes through the batch, up to the first failure. Its context is the job.
void kf_try_batch(void *context);

#endif
