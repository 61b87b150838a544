// Keeping fuzzing workers running over a set of builds.
#ifndef KF_CAMPAIGN_H
#define KF_CAMPAIGN_H

#include "job.h"
#include "watch.h"

enum { KF_MAX_JOBS = 256 };

typedef struct {
    // Set by the caller.
    kf_builds builds;
    kf_flavour flavour; // that the fuzzer follows; the timed one is called too, if it is built
    kf_judge judge;
    kf_fuzz_mode mode;
    uint64_t seed;
    uint64_t most_puzzles; // for each worker
    double seconds;        // if infinite, no build skips a puzzle and no progress is shown
    int jobs;
    kf_text corpus, read_only_corpus; // empty for none

    // Totals so far. Time between calls of kf_campaign_next is not counted, nor is starting
    // workers, so that one implementation's failure does not cost the others their puzzles.
    uint64_t puzzles, opened, tried[KF_MAX_PLUGINS];
    double elapsed;

    kf_shared shared[KF_MAX_JOBS];
    kf_worker *workers[KF_MAX_JOBS];
    uint64_t workers_started;
} kf_campaign;

// Fuzzes until a worker fails, and returns its slot. Returns -1, with its workers gone, once the
// time is up, every build has a verdict, or the user interrupts.
int kf_campaign_next(kf_campaign *campaign);

// A kf_history_fn. Its context is the worker's job.
kf_script kf_fuzz_history(void *context, int who);

#endif
