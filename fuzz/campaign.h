// Keeping fuzzing workers running over a set of implementations, and collecting what they find.
#ifndef KF_CAMPAIGN_H
#define KF_CAMPAIGN_H

#include "finding.h"

enum { KF_MAX_JOBS = 256 };

typedef struct {
    // Set by the caller.
    const kf_builds *builds;    // built with sanitizers
    const kf_builds *optimised; // the same ones built for timing, or NULL
    kf_fuzz_mode mode;
    uint64_t seed;
    uint64_t most_puzzles; // for each worker
    double seconds, timeout;
    int jobs;
    const char *corpus; // NULL for none
    bool quiet;
    bool retired[KF_MAX_BUILDS]; // no longer called; may change between calls of kf_campaign_next

    // Totals so far. Time between calls of kf_campaign_next is not counted, nor is starting
    // workers, so that one implementation's failure does not cost the others their puzzles.
    uint64_t puzzles, opened, tried[KF_MAX_BUILDS], sanitised[KF_MAX_BUILDS];
    double elapsed;

    kf_shared shared[KF_MAX_JOBS];
    kf_worker workers[KF_MAX_JOBS];
    uint64_t workers_started;
} kf_campaign;

// Fuzzes until there is a finding, and returns true. Returns false, with its workers gone, once
// the time is up, every implementation is retired, or the user interrupts.
bool kf_campaign_next(kf_campaign *campaign, kf_finding *finding);

#endif
