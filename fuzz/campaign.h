// Keeping fuzzing workers running over a set of builds.
#ifndef KF_CAMPAIGN_H
#define KF_CAMPAIGN_H

#include "fuzz/job.h"
#include "runner/watch.h"

enum { KF_MAX_JOBS = 256 };

// What one build has been through.
typedef struct {
    uint64_t puzzles;    // in either flavour
    uint64_t sanitised;  // of those
    uint64_t placements; // of the sweep, each with its near miss
} kf_tally;

typedef struct {
    // Set by the caller.
    kf_builds builds;
    kf_judge judge;
    kf_fuzz_mode mode;
    uint64_t seed;
    uint64_t most_puzzles; // over all the workers
    double seconds;        // if infinite, no build skips a puzzle
    bool for_user; // it shows progress, follows up growing memory, and uses saved worst puzzles
    int jobs;
    kf_text corpus, read_only_corpus; // empty for none
    kf_text profiles;                 // a folder for the counts of branches; empty for none

    // Totals so far. Time between calls of kf_campaign_next is not counted, nor is starting
    // workers, so that one implementation's failure does not cost the others their puzzles.
    uint64_t puzzles, opened; // that at least one build has met
    kf_tally tallies[KF_MAX_BUILDS];
    double elapsed;

    kf_shared shared[KF_MAX_JOBS];
    kf_worker *workers[KF_MAX_JOBS];
    uint64_t workers_started;
} kf_campaign;

// Fuzzes until a worker fails, and returns its slot. Returns -1, with its workers gone, once the
// time is up, every build has a verdict, or the user interrupts.
int kf_campaign_next(kf_campaign *campaign);

#endif
