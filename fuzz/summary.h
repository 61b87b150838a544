// The end of a run: each build's verdict, and how much that rests on.
#ifndef KF_SUMMARY_H
#define KF_SUMMARY_H

#include "fuzz/campaign.h"

// What the verdict on a build rests on, if it has not failed.
typedef enum {
    KF_BY_FUZZING,
    KF_BY_REPLAY,  // of the user's file, however short
    KF_BY_NOTHING, // the reference is broken
} kf_basis;

typedef struct {
    uint64_t replayed; // stored puzzles that it got through
    kf_tally tally;
    const char *profiles; // the folder with its counts of branches
} kf_outcome;

// There is an outcome for each build. One that was fuzzed too little to be judged leaves the job
// undone.
void kf_print_summary(const kf_builds *builds, const kf_outcome *outcomes, kf_basis basis,
                      const kf_fuzz_plan *plan);

#endif
