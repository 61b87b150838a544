// Looking for each way in which a solution fails, on the smallest puzzle that shows it.
#ifndef KF_CHECK_H
#define KF_CHECK_H

#include "process/server.h"

typedef struct {
    double seconds; // for generated puzzles
    double timeout; // for one call; 0 to judge it from the solution's speed
    uint64_t seed;
    const char *entry;        // the function to call; may be NULL
    const kf_puzzle *suspect; // tried before all others; may be NULL
} kf_check_options;

#define KF_CHECK_DEFAULTS {.seconds = 8, .seed = 1}

typedef enum {
    KF_CHECK_PASS,
    KF_CHECK_WRONG,
    KF_CHECK_CRASH,
    KF_CHECK_TIMEOUT,
    KF_CHECK_ERROR,
    KF_CHECK_INTERRUPTED,
    KF_CHECK_SKIPPED, // of one call only: there was no time for it, and that is no fault
} kf_check_verdict;

static inline bool kf_is_fault(kf_check_verdict verdict) {
    return verdict == KF_CHECK_WRONG || verdict == KF_CHECK_CRASH || verdict == KF_CHECK_TIMEOUT;
}

typedef struct {
    kf_puzzle puzzle;
    kf_addresses addresses; // all zero unless the failure depends on them
    kf_check_verdict verdict;
    kf_reply reply;
    int first_key_size, first_lock_size; // before shrinking
    bool confirmed, fully_shrunk;
} kf_counterexample;

typedef struct {
    char name[96];
    kf_counterexample call; // its verdict may also be a pass, or that it was skipped
} kf_named_case;

typedef struct {
    const char *name; // for programs
    char text[400];   // for people
} kf_hint;

enum { KF_MOST_DRAWN = 3, KF_MOST_NAMED = 16, KF_MOST_HINTS = 12 };

// The judge's usual limit on one test.
#define KF_JUDGE_SECONDS 10.0

typedef struct {
    kf_check_verdict verdict;
    uint64_t tried;
    kf_greeting greeting;
    kf_text error; // of that verdict

    bool no_hole, keeps_state, slow; // the notes of a pass

    double slowest[KF_MAX_SIZE + 1]; // seconds, by the lock's size; 0 if none was tried
    bool cut_off[KF_MAX_SIZE + 1];   // that call gave no answer in its time
    int largest_answered;
    double expected_at_largest; // seconds
    kf_text hottest;            // for a slow one, a row of "LINE PERCENT" for each

    // Each of a different kind. The first is the smallest on a lock with holes, if there is one.
    kf_counterexample failures[KF_MOST_DRAWN];
    kf_named_case named[KF_MOST_NAMED];
    kf_hint hints[KF_MOST_HINTS];
    int failure_count, named_count, hint_count;
} kf_check_result;

// The most seconds that any call may take, and that a new process has to get ready.
double kf_longest_call(const kf_check_options *options);
double kf_longest_load(const kf_check_options *options);

// Call kf_catch_interrupts first. No process outlives this call. The result is to be freed.
kf_check_result *kf_check_solution(const kf_solution *solution, const kf_check_options *options);

#endif
