// The memory that keyfit shares with one fuzzing worker, and with those that take over from it.
#ifndef KF_FUZZ_JOB_H
#define KF_FUZZ_JOB_H

#include "fuzz/bytes.h"
#include "fuzz/series.h"
#include "runner/pulse.h"

typedef enum {
    KF_ALL_STAGES, // the next, in turns with the sweep and the bulk stage
    KF_STRUCTURED, // libFuzzer with our mutator, and shapes and peaks as feedback
    KF_UNIFORM,    // no libFuzzer: random sizes, and each cell a coin toss
    KF_RAW_BYTES,  // libFuzzer with its own mutators, and coverage alone as feedback
} kf_fuzz_mode;

typedef enum { KF_SWEEP, KF_BULK, KF_LIBFUZZER, KF_STAGES } kf_stage;

// Build number B has the worker's plug-ins 2B, the sanitised one, and 2B + 1, the timed one.
static inline int kf_sanitised_of(int build) {
    return 2 * build;
}

static inline int kf_timed_of(int build) {
    return 2 * build + 1;
}

static inline int kf_build_of(int who) {
    return who / 2;
}

// A puzzle of libFuzzer's stage. Those of the other two can be made again from their numbers.
typedef struct {
    uint8_t bytes[KF_MAX_BYTES];
    kf_addresses at;
    bool opens;
} kf_past_round;

// What one plug-in has been asked.
typedef struct {
    _Atomic uint64_t puzzles[KF_STAGES];

    // The latest calls of the present process, in a ring: a fault may need earlier calls. Each is
    // its number in its stage, times KF_STAGES, plus the stage.
    uint64_t calls;
    uint64_t history[KF_LONGEST_SCRIPT];
} kf_ledger;

enum { KF_MOST_WORST = 256 };

typedef struct {
    // From keyfit.
    kf_fuzz_mode mode;
    uint32_t seed;        // libFuzzer's: a new one for each process
    uint64_t series_seed; // one for the whole run
    int slot, slots;      // of the jobs that share the run, this one takes every `slots`-th group
    uint64_t most_puzzles;
    kf_text corpus, read_only_corpus; // empty for none
    kf_text profiles;                 // how the paths of its profiles begin; empty for none
    int count;                        // of builds
    // A build may take this multiple of the time spent making and judging libFuzzer's puzzles. If
    // it is infinite there is no skipping, so a seed fixes the whole run.
    float allowance[KF_MAX_BUILDS];
    int worst_count;
    kf_sketch worst[KF_MOST_WORST];

    // From the worker. It ends at the first failure.
    _Atomic uint64_t puzzles[KF_STAGES], opened; // that at least one build has met
    _Atomic bool past_corpus; // so a worker that takes over need not put it to anyone again
    _Atomic bool playing;     // this worker has started on its puzzles
    _Atomic bool is_spent;    // every build has had the whole budget
    kf_past_round rounds[KF_LONGEST_SCRIPT]; // a ring
    kf_ledger ledgers[];                     // for each plug-in
} kf_fuzz_job;

// How many of the sweep's puzzles are this job's.
uint64_t kf_sweep_length(const kf_fuzz_job *job);

// Makes this job's puzzle of that number, in the sweep or the bulk stage.
void kf_make_puzzle(const kf_fuzz_job *job, kf_stage stage, uint64_t number,
                    kf_puzzle_series *series);

// Where its grids lie. That changes only every KF_SAME_ADDRESSES puzzles.
enum { KF_SAME_ADDRESSES = 64 };
kf_addresses kf_addresses_of(const kf_fuzz_job *job, uint64_t number);

// A kf_history_fn. Its context is the job.
kf_script kf_fuzz_history(void *context, int who);

#endif
