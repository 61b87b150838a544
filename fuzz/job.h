// The memory that keyfit shares with one sanitised worker.
#ifndef KF_FUZZ_JOB_H
#define KF_FUZZ_JOB_H

#include "bytes.h"
#include "catalog.h"
#include "watch.h"

typedef enum {
    KF_STRUCTURED, // libFuzzer with our mutator, and the puzzle's shape as feedback
    KF_UNIFORM,    // no libFuzzer: random sizes, and each cell a coin toss
    KF_RAW_BYTES,  // libFuzzer with its own mutators, and coverage alone as feedback
    KF_SERVE,      // a byte on the channel asks for `puzzle` to be tried; one comes back
} kf_fuzz_mode;

typedef enum {
    KF_NO_SYMPTOM,
    KF_SAYS_TRUE,
    KF_SAYS_FALSE,
    KF_WRITES,
    KF_READS_OUTSIDE,
    KF_CRASHES,
    KF_HANGS,
    KF_BREAKS_LAW, // of the reference
} kf_symptom_kind;

typedef struct {
    kf_symptom_kind kind;
    char detail[120]; // two failures are alike when both of these are equal
} kf_symptom;

// Builds are numbered: the implementations' sanitised ones, then their optimised ones.
enum { KF_MAX_PLUGINS = 2 * KF_MAX_BUILDS };

// A puzzle that was tried, and by which builds: a fault may need earlier calls.
typedef struct {
    uint8_t bytes[KF_MAX_BYTES];
    uint8_t tried_by[KF_MAX_PLUGINS / 8];
} kf_memento;

enum { KF_HISTORY = 1 << 17 };

typedef struct {
    kf_pulse pulse;

    // From keyfit.
    kf_fuzz_mode mode;
    uint32_t seed;
    uint64_t most_puzzles;
    kf_text corpus; // empty for none
    bool explain;   // let the sanitizers print their report, which takes a tenth of a second
    int count;
    bool has_optimised; // without those builds there is no skipping, so a seed fixes the whole run
    // An implementation may take this multiple of the time spent making and judging puzzles. With
    // 0 it is not called.
    _Atomic float allowance[KF_MAX_BUILDS];

    // From the worker. It ends at the first symptom, unless it is serving.
    _Atomic uint64_t puzzles, opened, tried[KF_MAX_PLUGINS];
    _Atomic bool past_corpus; // so a worker that takes over need not put it to anyone again
    _Atomic bool playing;     // this worker has started on its puzzles
    _Atomic bool reporting;   // a sanitizer has taken over, so the call is not hanging
    kf_text trouble;          // why it could not work at all
    kf_symptom symptom;
    kf_puzzle puzzle;
    uint64_t remembered; // by this process; the latest is history[(remembered - 1) % KF_HISTORY]

    kf_build builds[KF_MAX_PLUGINS];
    kf_memento history[KF_HISTORY];
} kf_fuzz_job;

// Clears what an earlier worker left in the job, and starts another.
kf_worker kf_fuzz_worker_start(const kf_shared *job, int output, int channel);

// As kf_worker_poll. A worker that has ended on a symptom has it in the job, with `pulse.who`; one
// that could not work is fatal.
kf_worker_state kf_fuzz_worker_poll(kf_worker *worker, kf_fuzz_job *job, double timeout);

#endif
