// A job is two workers that pass a baton, so that together they keep one core busy:
//
//   sanitised   libFuzzer's puzzles ──┐                                    ┌── libFuzzer's …
//   plain                             └── the same, then its own stages ───┘
//
// The first is keyfit-sanitised (sanitised/hooks.c), with the build's sanitised flavour. The second
// is keyfit-plain (cli/plain/main.c), with the flavour that `bench` would time, KF_TIMED.
//
// One lap of both is a round. This is the memory that they share with each other and with keyfit.
// Nothing in it depends on the clock, so a seed fixes every call, and a budget only says where the
// calls end.
#ifndef KF_FUZZ_JOB_H
#define KF_FUZZ_JOB_H

#include "puzzle/bit_grid.h"
#include "runner/worker/pulse.h"
#include "search/sketch.h"

#include <limits.h>
#include <semaphore.h>

#define KF_FUZZ_TASK "fuzz"

// `fuzz` has the first. The scorecard compares the other three.
typedef enum {
    KF_ALL_STAGES, // KF_STRUCTURED, and the plain worker's own stages too
    KF_STRUCTURED, // libFuzzer with our mutator, and shapes and peaks as feedback
    KF_UNIFORM,    // no libFuzzer: random sizes, and each cell a coin toss
    KF_RAW_BYTES,  // libFuzzer with its own mutators, and coverage alone as feedback
} kf_fuzz_mode;

typedef enum { KF_LIBFUZZER, KF_SWEEP, KF_BULK, KF_STAGES } kf_stage;

// libFuzzer's puzzles in one round, once the rounds have grown. plain/stages.c has the schedule.
enum { KF_FULL_ROUND = 256 };

typedef struct {
    kf_bit_puzzle puzzle;
    bool opens;
    bool is_notable; // one of libFuzzer's that is worth a call at every address
    kf_addresses at;
    uint32_t times;
} kf_logged_call;

// A worker writes each call down before it makes it, since a fault may need the earlier ones.
enum { KF_CALLS_LOGGED = 1 << 15 };
typedef struct {
    uint64_t first; // of its present process
    uint64_t count;
    kf_logged_call latest[KF_CALLS_LOGGED]; // a ring
} kf_call_log;

static inline kf_logged_call *kf_logged(kf_call_log *log, uint64_t number) {
    return &log->latest[number % KF_CALLS_LOGGED];
}

enum { KF_MOST_WORST = 256 };

// What is the same for every build and job of a run.
typedef struct {
    kf_fuzz_mode mode;
    uint64_t seed;
    uint64_t most_puzzles; // for each build, over all its jobs
    int jobs;
    char corpora[2][PATH_MAX]; // absolute, or empty; libFuzzer reads both, and writes to the first
    int worst_count;
    kf_sketch worst[KF_MOST_WORST];
} kf_fuzz_plan;

typedef struct {
    // From keyfit.
    kf_fuzz_plan plan;
    int index;              // among the jobs
    uint32_t seed;          // libFuzzer's: a new one for each process
    char profile[PATH_MAX]; // where the counts of branches go; empty for nowhere

    // From the workers. One that takes over from a failed one goes on from here.
    _Atomic int baton; // the flavour that is to run
    sem_t wake[KF_FLAVOURS];
    _Atomic bool is_last_round;
    uint64_t rounds;

    _Atomic uint64_t sanitised;          // puzzles
    _Atomic uint64_t puzzles[KF_STAGES]; // of the plain worker
    _Atomic uint64_t opened;
    uint64_t readdressed; // libFuzzer's puzzles that the stage of addresses has got through
    kf_call_log logs[KF_FLAVOURS];
} kf_fuzz_job;

// All that its build has met in this job, in either worker; and how many more it may meet.
uint64_t kf_puzzles_played(const kf_fuzz_job *job);
uint64_t kf_puzzles_left(const kf_fuzz_job *job);

// The seed of the sweep, the bulk stage and the long runs, which the jobs share out.
uint64_t kf_series_seed(const kf_fuzz_job *job);

// The rest is for the workers.
void kf_await_baton(kf_fuzz_job *job, kf_flavour own);
void kf_pass_baton(kf_fuzz_job *job, kf_flavour to);

#endif
