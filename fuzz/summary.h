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

// `replayed` has the stored puzzles that each build got through. A build that was fuzzed too little
// to be judged leaves the job undone.
void kf_print_summary(const kf_campaign *campaign, const uint64_t *replayed, kf_basis basis);

#endif
