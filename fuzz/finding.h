// A failure, from the moment that it is seen to its drawing.
#ifndef KF_FINDING_H
#define KF_FINDING_H

#include "job.h"

typedef struct {
    const kf_build *build;
    int who;        // its place in the list that was run
    bool optimised; // `build` is its optimised build
    kf_symptom symptom;
    kf_puzzle *calls; // in order, in one process; the last one fails
    int count;

    // Set by kf_reduce.
    int first_key_size, first_lock_size;
    bool recurs;        // in a fresh process
    bool stopped_early; // shrinking ran out of time, or was interrupted
    char *output;       // what it printed on the final run
} kf_finding;

// Confirms the finding in a fresh process, drops the earlier calls that it does not need, and
// shrinks the puzzles for up to `seconds`.
void kf_reduce(kf_finding *finding, double timeout, double seconds);

// Draws it, and saves it.
void kf_report(FILE *out, const kf_finding *finding, double timeout);

// For the summary: "wrong", "crashes" and so on.
const char *kf_verdict(const kf_finding *finding);

void kf_finding_free(kf_finding *finding);

#endif
