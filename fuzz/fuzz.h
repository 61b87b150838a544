// The fuzz command. For each build: the saved failures, then a campaign (campaign.h), whose
// failures go to runner/judge.h. Then a verdict on each (summary.h).
#ifndef KF_FUZZ_H
#define KF_FUZZ_H

#include "runner/worker/failure.h"

typedef struct {
    const char *only;
    char *const *words; // builds given as operands
    int count;
    const char *replay; // a file of puzzles to run instead of fuzzing
    double seconds;
    int runs; // a budget in puzzles, with infinite seconds; or 0
    uint64_t seed;
    int jobs;
    kf_judge_options judge;
} kf_fuzz_options;

// Returns the exit status.
int kf_fuzz(const kf_fuzz_options *options);

#endif
