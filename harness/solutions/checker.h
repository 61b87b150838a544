// What the stages of a check share. check.c runs them in order.
#ifndef KF_CHECKER_H
#define KF_CHECKER_H

#include "check.h"
#include "pace.h"
#include "random.h"

#include <math.h>

// Failures of one kind are taken to have one cause.
typedef struct {
    kf_reply_kind reply; // the limits on time, output and memory all count as the first
    int line;            // of a crash, where it is known without a symbolizer
    bool has_holes;
} kf_failure_kind;

typedef struct {
    kf_failure_kind kind;
    kf_counterexample example;
    kf_puzzle smallest; // seen since, and not yet confirmed
    bool shrunk;
} kf_fault;

// A lock with holes that was drawn without regard to any failure, and the reply to it.
typedef struct {
    kf_puzzle puzzle;
    kf_reply_kind reply;
} kf_sample;

enum { KF_MOST_FAULTS = 8, KF_MOST_SAMPLES = 3000 };
// A call that takes longer is repeated only where it must be.
#define KF_COSTLY_SECONDS 2.0

enum { KF_CHECKED_BUILD, KF_OPTIMISED_BUILD, KF_SOLUTION_BUILDS };

typedef struct {
    const kf_check_options *options;
    const kf_solution *solution;
    kf_check_result *result;
    bool over;       // nothing more can be asked
    double deadline; // for the whole check

    kf_server servers[KF_ISOLATIONS][KF_SOLUTION_BUILDS];
    kf_addresses addresses; // for every call, until they are set again
    bool trusts_shared;     // no answer has yet been seen to depend on an earlier call
    int shared_stalls;      // calls cut off there, which were quick in isolation
    uint64_t tried_isolated;
    uint64_t right_answers[KF_MAX_SIZE + 1]; // by the lock's size, in every stage

    kf_pace pace;             // of the slower build
    double last_seconds;      // of the last call, in that build
    double isolation_seconds; // of the last isolated call on the smallest lock
    double optimised_share;   // of that build's time; 1 where there is one build

    kf_fault faults[KF_MOST_FAULTS];
    kf_sample samples[KF_MOST_SAMPLES];
    int fault_count, sample_count, large_sample_count;
} kf_checker;

// ---- checker.c: one call

kf_checker *kf_checker_open(const kf_solution *solution, const kf_check_options *options);
void kf_checker_stop(kf_checker *checker, kf_isolation isolation);

// Asks each build, and judges the reply by the reference. Sets `over` if nothing more can be asked.
kf_check_verdict kf_checker_ask(kf_checker *checker, kf_isolation isolation,
                                const kf_puzzle *puzzle, double limit, kf_reply *reply);

// Gives the verdict at once, where no later call would fare better. An error needs no puzzle.
void kf_checker_end(kf_checker *checker, kf_check_verdict verdict, const kf_puzzle *puzzle,
                    const kf_reply *reply);

// The seconds that a call is allowed; and a shorter wait, for calls that may well hang and whose
// verdict will be confirmed.
double kf_checker_limit(const kf_checker *checker, const kf_puzzle *puzzle);
double kf_checker_short_limit(const kf_checker *checker, const kf_puzzle *puzzle);

// The time for one call, over which a solution is slow.
double kf_checker_slow_limit(const kf_checker *checker);

static inline double kf_time_left(const kf_checker *checker) {
    return checker->over ? 0 : checker->deadline - kf_now();
}

// The time for a stage that only polishes the report. Whoever asks for a brief search wants less.
static inline double kf_polish_time(const kf_checker *checker, double seconds) {
    return seconds * fmin(1, fmax(0.1, checker->options->seconds / 2));
}

// One of the fuzzer's puzzles, with a lock of that size.
kf_puzzle kf_random_puzzle(kf_random *random, int lock_size);

bool kf_has_holes(const kf_puzzle *puzzle);

// The judge accepts the well-known solution that pads the lock by one cell too few. That says false
// for a lock with no holes if every corner of the key is a bump, so such an answer is a pass.
bool kf_is_tolerated(const kf_puzzle *puzzle, const kf_reply *reply);

// ---- triage.c: what a failing call means

// Tries a puzzle, and notes what it shows: a note, a fault, or nothing. A failure counts only if it
// is also one in isolation. `call` gets the outcome.
kf_check_verdict kf_triage(kf_checker *checker, kf_isolation isolation, const kf_puzzle *puzzle,
                           double limit, kf_counterexample *call);

// The same for a puzzle of the search, which is counted, and kept as a sample.
kf_check_verdict kf_triage_counted(kf_checker *checker, kf_isolation isolation,
                                   const kf_puzzle *puzzle, double limit, kf_counterexample *call);

void kf_add_sample(kf_checker *checker, const kf_counterexample *call);
kf_failure_kind kf_kind_of(const kf_checker *checker, const kf_counterexample *call);
bool kf_same_kind(kf_failure_kind a, kf_failure_kind b);
bool kf_fails_with_holes(const kf_checker *checker);
bool kf_passes_a_limit(const kf_checker *checker);

// Smaller is less: the lock's size, then the key's, then the bumps and holes.
int kf_puzzle_weight(const kf_puzzle *puzzle);

// ---- timing.c

// Times it at each size in the range, until it is plainly too slow for the next.
void kf_time_sizes(kf_checker *checker, int from, int to);

// Decides the note `slow`, and finds the hottest lines.
void kf_judge_speed(kf_checker *checker);

// ---- reduce.c

// Which puzzles a failure may shrink to.
typedef struct {
    bool (*allows)(const kf_puzzle *puzzle, const void *context);
    const void *context;
} kf_puzzle_filter;

// Shrinks the fault's example within its kind, and confirms it. `filter` may be NULL.
void kf_reduce_fault(kf_checker *checker, kf_fault *fault, const kf_puzzle_filter *filter);

// ---- hints/

// Adds the hints that further puzzles bear out, and a fault for any that has no example yet.
void kf_find_hints(kf_checker *checker);

#endif
