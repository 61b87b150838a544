// What the stages of a check share: check.c, judge.c, reduce.c and hints.c.
#ifndef KF_EXAM_H
#define KF_EXAM_H

#include "check.h"
#include "random.h"

typedef struct {
    const kf_check_options *options;
    kf_server shared, isolated, fresh;
    bool trusts_shared;              // no answer has yet been seen to depend on an earlier call
    double slowest[KF_MAX_SIZE + 1]; // seconds, by the lock's size
    uint64_t tried_isolated;
    // A lock with no holes on which it gives no answer. Any other failure is reported in its place.
    bool has_deferred;
    kf_puzzle deferred;
    bool over; // there is a verdict
    kf_check_result result;
} kf_exam;

// Asks, and judges the reply by the reference.
kf_check_verdict kf_exam_ask(kf_exam *exam, kf_server *server, const kf_puzzle *puzzle,
                             double limit, kf_reply *reply);

// The time of its slowest call at one size of lock, scaled to another.
double kf_exam_scaled(const kf_exam *exam, int known_size, int size);

// The seconds that a call is allowed; and a shorter wait, judged from its calls so far, for
// candidates that may hang and whose verdict will be confirmed.
double kf_exam_limit(const kf_exam *exam, const kf_puzzle *puzzle);
double kf_exam_patience(const kf_exam *exam, const kf_puzzle *puzzle);

// The verdict on a candidate. A pass in the shared process is believed while that is trusted; a
// failure counts only if it is also one in isolation.
kf_check_verdict kf_exam_try(kf_exam *exam, const kf_puzzle *puzzle);

// One of the fuzzer's puzzles, with a lock of that size.
kf_puzzle kf_exam_puzzle(kf_random *random, int lock_size);

bool kf_has_holes(const kf_puzzle *puzzle);

// Tries one puzzle of the search, and follows up any failure.
void kf_exam_judge(kf_exam *exam, kf_server *server, const kf_puzzle *puzzle);
void kf_exam_judge_deferred(kf_exam *exam);
void kf_exam_conclude(kf_exam *exam, kf_check_verdict verdict, const kf_puzzle *puzzle,
                      const kf_reply *reply);

// Replaces the puzzle with the smallest that fails. False if time ran out first.
bool kf_exam_reduce(kf_exam *exam, kf_puzzle *puzzle, kf_check_verdict verdict);

// Adds to the failure in `result` the hints that further puzzles bear out.
void kf_exam_hints(kf_exam *exam);

#endif
