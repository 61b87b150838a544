// What the user asks of a check, and the limits that follow from it.
#ifndef KF_CHECK_OPTIONS_H
#define KF_CHECK_OPTIONS_H

#include "puzzle/grid.h"

#include <math.h>

typedef struct {
    double seconds; // for generated puzzles
    double timeout; // for one call; 0 to judge it from the solution's speed
    uint64_t seed;
    const char *entry; // the function to call; may be NULL

    // For tests; NULL for the real clock. Each call is taken to last this long, however long it
    // really does, and the check's clock counts only calls and new processes. So every budget is
    // one of puzzles, and the result is the same on any machine, under any load.
    double (*simulated_seconds)(const kf_puzzle *puzzle);
} kf_check_options;

#define KF_CHECK_DEFAULTS {.seconds = 8, .seed = 1}

// The most seconds that any call may take.
static inline double kf_longest_call(const kf_check_options *options) {
    return options->timeout > 0 ? options->timeout : KF_JUDGE_SECONDS;
}

// The seconds that a new process has to get ready.
static inline double kf_longest_load(const kf_check_options *options) {
    return options->timeout > 0 ? fmax(5, options->timeout) : KF_JUDGE_SECONDS;
}

#endif
