// The fuzz command: saved failures first, then fuzzing, then a verdict on each implementation.
#ifndef KF_FUZZ_H
#define KF_FUZZ_H

#include "plugin/build.h"

typedef struct {
    const char *only;
    char *const *words; // builds given as operands
    int count;
    const char *replay; // a file of puzzles to run instead of fuzzing
    double seconds, timeout, shrink_seconds;
    int runs; // a budget in puzzles, with infinite seconds; or 0
    uint64_t seed;
    int jobs;
} kf_fuzz_options;

// Returns the exit status.
int kf_fuzz(const kf_fuzz_options *options);

#endif
