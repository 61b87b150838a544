// What the stages of a check share: its state, its clock, and the making of one call.
#ifndef KF_CHECKER_H
#define KF_CHECKER_H

#include "check/options.h"
#include "check/pace.h"
#include "check/result.h"

// Failures with one symptom are taken to have one cause.
typedef struct {
    kf_reply_kind reply; // the limits on time, output and memory all count as KF_USED_TIME
    int line;            // of a crash, where it is known without a symbolizer
    bool has_holes;
} kf_symptom;

typedef struct {
    kf_symptom symptom;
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
    double deadline; // for the whole check, by kf_checker_now
    double simulated_now;

    kf_server servers[KF_ISOLATIONS][KF_SOLUTION_BUILDS];
    kf_grid_offsets offsets; // for every call, until they are set again
    bool trusts_shared;      // no answer has yet been seen to depend on an earlier call
    int shared_stalls;       // calls cut off in the shared process, but quick in isolation
    uint64_t tried_isolated;
    uint64_t right_answers[KF_MAX_SIZE + 1]; // by the lock's size, in every stage

    kf_pace pace;             // of the slower build
    double last_seconds;      // of the last call, in that build
    double isolation_seconds; // of the last isolated call on the smallest lock
    double optimised_share;   // the optimised build's time over the slower one's; 1 if only one

    kf_fault faults[KF_MOST_FAULTS];
    int fault_count;
    kf_sample samples[KF_MOST_SAMPLES];
    int sample_count;
    int large_sample_count;
} kf_checker;

kf_checker *kf_checker_open(const kf_solution *solution, const kf_check_options *options);
void kf_checker_stop(kf_checker *checker, kf_isolation isolation);

// Every stage keeps its budget by this clock, which tests can simulate.
static inline double kf_checker_now(const kf_checker *checker) {
    return checker->options->simulated_seconds ? checker->simulated_now : kf_watched_time();
}

// One call, timed by that clock.
kf_reply kf_checker_call(kf_checker *checker, kf_server *server, const kf_puzzle *puzzle,
                         double limit);

// Asks each build, and judges the reply by the reference. Sets `over` if nothing more can be asked.
kf_check_verdict kf_checker_ask(kf_checker *checker, kf_isolation isolation,
                                const kf_puzzle *puzzle, double limit, kf_reply *reply);

// Gives the verdict at once, where no later call would fare better. An error needs no puzzle.
void kf_checker_end(kf_checker *checker, kf_check_verdict verdict, const kf_puzzle *puzzle,
                    const kf_reply *reply);

// The seconds that a call is allowed.
double kf_checker_limit(const kf_checker *checker, const kf_puzzle *puzzle);

// A shorter wait, for calls that may well hang and whose verdict will be confirmed.
double kf_checker_short_limit(const kf_checker *checker, const kf_puzzle *puzzle);

// The time for one call, over which a solution is slow.
double kf_checker_slow_limit(const kf_checker *checker);

static inline double kf_time_left(const kf_checker *checker) {
    return checker->over ? 0 : checker->deadline - kf_checker_now(checker);
}

// The time for a stage that only polishes the report. It gets all of `seconds` after a search of
// 2 s or more, and less after a briefer one, down to a tenth.
static inline double kf_polish_time(const kf_checker *checker, double seconds) {
    return seconds * fmin(1, fmax(0.1, checker->options->seconds / 2));
}

// The judge accepts the well-known solution that pads the lock by one cell too few. That says false
// for a lock with no holes if every corner of the key is a bump, so such an answer is a pass.
bool kf_is_tolerated(const kf_puzzle *puzzle, const kf_reply *reply);

#endif
