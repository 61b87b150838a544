// What the stages of a check share: check.c, triage.c, reduce.c and hints.c.
#ifndef KF_CHECKER_H
#define KF_CHECKER_H

#include "check.h"
#include "random.h"

typedef struct {
    const kf_check_options *options;
    const kf_solution *solution;
    kf_server servers[KF_ISOLATIONS][2]; // the second runs the optimised build, if there is one
    kf_addresses addresses;              // for every call, until they are set again
    bool trusts_shared;                  // no answer has yet been seen to depend on an earlier call
    double slowest[KF_MAX_SIZE + 1];     // seconds, by the lock's size
    uint64_t tried_isolated;
    // A lock with no holes on which it gives no answer. Any other failure is reported in its place.
    bool has_deferred;
    kf_puzzle deferred;
    kf_addresses deferred_addresses;
    bool over; // there is a verdict
    kf_check_result result;
} kf_checker;

void kf_checker_stop(kf_checker *checker, kf_isolation isolation);

// Asks each build, and judges the reply by the reference.
kf_check_verdict kf_checker_ask(kf_checker *checker, kf_isolation isolation,
                                const kf_puzzle *puzzle, double limit, kf_reply *reply);

// The time of its slowest call at one size of lock, scaled to another.
double kf_checker_scaled(const kf_checker *checker, int known_size, int size);

// The seconds that a call is allowed; and a shorter wait, judged from its calls so far, for
// candidates that may hang and whose verdict will be confirmed.
double kf_checker_limit(const kf_checker *checker, const kf_puzzle *puzzle);
double kf_checker_short_limit(const kf_checker *checker, const kf_puzzle *puzzle);

// The verdict on a candidate. A pass in the shared process is believed while that is trusted; a
// failure counts only if it is also one in isolation.
kf_check_verdict kf_checker_try(kf_checker *checker, const kf_puzzle *puzzle);

// One of the fuzzer's puzzles, with a lock of that size.
kf_puzzle kf_random_puzzle(kf_random *random, int lock_size);

bool kf_has_holes(const kf_puzzle *puzzle);

// Tries one puzzle of the search, and follows up any failure.
void kf_triage(kf_checker *checker, kf_isolation isolation, const kf_puzzle *puzzle);
void kf_triage_deferred(kf_checker *checker);
void kf_checker_conclude(kf_checker *checker, kf_check_verdict verdict, const kf_puzzle *puzzle,
                         const kf_reply *reply);

// Replaces the puzzle with the smallest that fails. False if time ran out first.
bool kf_checker_reduce(kf_checker *checker, kf_puzzle *puzzle, kf_check_verdict verdict);

// Adds to the failure in `result` the hints that further puzzles bear out.
void kf_checker_hints(kf_checker *checker);

#endif
