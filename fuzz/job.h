// The memory that keyfit shares with one fuzzing worker.
#ifndef KF_FUZZ_JOB_H
#define KF_FUZZ_JOB_H

#include "bytes.h"
#include "pulse.h"

typedef enum {
    KF_STRUCTURED, // libFuzzer with our mutator, and the puzzle's shape as feedback
    KF_UNIFORM,    // no libFuzzer: random sizes, and each cell a coin toss
    KF_RAW_BYTES,  // libFuzzer with its own mutators, and coverage alone as feedback
} kf_fuzz_mode;

// Build number B has the worker's plug-ins 2B, with the fuzzer's counters, and 2B + 1, the timed
// one.
static inline int kf_sanitised_of(int build) {
    return 2 * build;
}

static inline int kf_timed_of(int build) {
    return 2 * build + 1;
}

typedef enum { KF_AS_IT_IS, KF_TRANSPOSED, KF_LOCK_AS_KEY } kf_variant;

// A puzzle that was tried, and by which plug-ins: a fault may need earlier calls.
typedef struct {
    uint8_t bytes[KF_MAX_BYTES];
    uint8_t variant;
    kf_addresses at;
    bool opens;
    uint8_t tried_by[KF_MAX_PLUGINS / 8];
} kf_past_call;

// The call that it stands for, given the puzzle in its bytes.
static inline kf_call kf_call_from(const kf_past_call *past, const kf_puzzle *puzzle) {
    kf_call call = {*puzzle, past->at, past->opens, .times = 1};
    if (past->variant == KF_TRANSPOSED) {
        call.puzzle =
            (kf_puzzle){kf_grid_transposed(&puzzle->key), kf_grid_transposed(&puzzle->lock)};
    } else if (past->variant == KF_LOCK_AS_KEY) {
        call.puzzle.key = puzzle->lock;
    }
    return call;
}

typedef struct {
    // From keyfit.
    kf_fuzz_mode mode;
    uint32_t seed;
    uint64_t most_puzzles;
    kf_text corpus, read_only_corpus; // empty for none
    int count;                        // of builds
    // A build may take this multiple of the time spent making and judging puzzles. If it is
    // infinite there is no skipping, so a seed fixes the whole run.
    float allowance[KF_MAX_BUILDS];

    // From the worker. It ends at the first failure.
    _Atomic uint64_t puzzles, opened, tried[KF_MAX_PLUGINS];
    _Atomic bool past_corpus; // so a worker that takes over need not put it to anyone again
    _Atomic bool playing;     // this worker has started on its puzzles
    uint64_t remembered; // by this process; the latest is at (remembered - 1) % KF_LONGEST_SCRIPT
    kf_past_call history[KF_LONGEST_SCRIPT];
} kf_fuzz_job;

#endif
