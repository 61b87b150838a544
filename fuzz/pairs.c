#include "fuzz/pairs.h"

#include "reference/reference.h"
#include "runner/worker/call.h"

#include <unistd.h>

static uint8_t *cell_of_bit(kf_grid *key, kf_grid *lock, const kf_pairs_job *job, int bit) {
    int key_cells = job->key_size * job->key_size;
    int size = bit < key_cells ? job->key_size : job->lock_size;
    int index = bit < key_cells ? bit : bit - key_cells;
    return &(bit < key_cells ? key : lock)->cell[index / size][index % size];
}

kf_call kf_pair_at(const kf_pairs_job *job, uint64_t index) {
    uint64_t block = job->first_block + index / KF_PAIRS_A_BLOCK * job->stride;
    uint64_t number = block * KF_PAIRS_A_BLOCK + index % KF_PAIRS_A_BLOCK;
    kf_call call = {.puzzle = {{.size = job->key_size}, {.size = job->lock_size}},
                    .at = kf_addresses_in_series(job->first_block << 32, index),
                    .times = 1};
    for (uint64_t bits = number ^ (number >> 1); bits; bits &= bits - 1) {
        *cell_of_bit(&call.puzzle.key, &call.puzzle.lock, job, __builtin_ctzll(bits)) = KF_BUMP;
    }
    return call;
}

// The oracle may be the one that is wrong, so the reference decides.
static _Noreturn void record_disagreement(kf_pairs_job *job, bool answer) {
    bool opens = kf_reference(kf_own_grids.key, kf_own_grids.lock);
    job->oracle_is_wrong = opens == answer;
    kf_record_answer(!opens);
    _exit(KF_EXIT_WRONG);
}

static void try_block(kf_pairs_job *job, uint64_t block) {
    kf_call first = kf_pair_at(job, block * KF_PAIRS_A_BLOCK);
    kf_present(&first);
    uint64_t *expected = &job->answers[block - job->from];
    uint64_t answers = 0;
    for (unsigned i = 0; i < KF_PAIRS_A_BLOCK; i++) {
        if (i > 0) {
            *cell_of_bit(kf_own_grids.writable_key, kf_own_grids.writable_lock, job,
                         __builtin_ctz(i)) ^= 1;
        }
        atomic_store_explicit(&job->pair, block * KF_PAIRS_A_BLOCK + i, memory_order_relaxed);
        bool answer = false;
        if (!kf_ask(0, &answer)) {
            _exit(KF_EXIT_WRONG);
        }
        if (!job->is_oracle && answer != (*expected >> i & 1)) {
            record_disagreement(job, answer);
        }
        answers |= (uint64_t)answer << i;
    }
    *expected = answers;
}

void kf_try_batch(void *context) {
    kf_pairs_job *job = context;
    for (uint64_t block = job->from; block < job->to; block++) {
        try_block(job, block);
    }
}
