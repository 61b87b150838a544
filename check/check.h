// Looking for the smallest puzzle that a solution gets wrong.
#ifndef KF_CHECK_H
#define KF_CHECK_H

#include "process/server.h"

typedef struct {
    double seconds; // for generated puzzles
    double timeout; // for one call on a 20×20 lock; 0 to judge it from the solution's speed
    uint64_t seed;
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
} kf_check_verdict;

typedef struct {
    const char *name; // for programs
    char text[160];   // for people
} kf_hint;

enum { KF_MOST_HINTS = 8 };

typedef struct {
    kf_check_verdict verdict;
    uint64_t tried;
    // The notes of a pass.
    bool no_hole, keeps_state;
    // A failure. An error has only the reply's message.
    kf_puzzle puzzle, first_found;
    kf_addresses addresses; // all zero unless the failure depends on them
    kf_reply reply;
    bool confirmed, fully_shrunk;
    kf_hint hints[KF_MOST_HINTS];
    int hint_count;
} kf_check_result;

// Reads and builds it. If that fails, `error` says why.
kf_solution kf_solution_from_file(const char *path);
kf_solution kf_solution_from_command(const char *command);

// The most seconds that any call may take, and that a new process has to get ready.
double kf_longest_call(const kf_check_options *options);
double kf_longest_load(const kf_check_options *options);

// Call kf_catch_interrupts first. No process outlives this call.
kf_check_result kf_check_solution(const kf_solution *solution, const kf_check_options *options);

// A failure that shows without waiting for a time limit.
static inline bool kf_is_quick(kf_check_verdict verdict) {
    return verdict == KF_CHECK_WRONG || verdict == KF_CHECK_CRASH;
}

static inline bool kf_check_failed(const kf_check_result *result) {
    return kf_is_quick(result->verdict) || result->verdict == KF_CHECK_TIMEOUT;
}

#endif
