// Fuzzing one build: keyfit starts a job (job.h) on each core, and watches their workers until one
// fails or the budget is spent.
#ifndef KF_CAMPAIGN_H
#define KF_CAMPAIGN_H

#include "fuzz/job.h"
#include "runner/pool.h"

// What one build has been through.
typedef struct {
    uint64_t puzzles; // in either flavour
    uint64_t opened, sanitised;
    uint64_t placements; // of the sweep, each with its near miss
    double seconds;
} kf_tally;

typedef struct kf_campaign {
    // Set by the caller, with all else zero.
    kf_build *build;
    const kf_fuzz_plan *plan;
    kf_judge_options judge;
    double seconds;       // it may be infinite
    double most_seconds;  // it goes on until the sweep is whole, if that will take no longer
    const char *profiles; // a folder for the counts of branches; NULL for none

    // If set, it is called every few milliseconds. It returns the share of the machine that the
    // campaign has, at which its clock then runs.
    double (*follow)(const struct kf_campaign *campaign, void *context);
    void *context;

    // Starting workers, building tables and looking into a failure do not count as time.
    kf_tally tally;

    // The campaign's own.
    struct kf_watched_job *jobs;
    kf_fuzz_job *failed_job;
    uint64_t starts; // of libFuzzer
    bool is_stopping;
} kf_campaign;

// Gives the plan the worst puzzles in results/worst/ and, if asked for, the user's own.
void kf_plan_worst_puzzles(kf_fuzz_plan *plan, bool with_users);

// Fuzzes until a worker fails, and returns that one, with the others paused; a further call goes on
// from there. Returns NULL once the budget is spent, or the user interrupts.
kf_worker *kf_campaign_run(kf_campaign *campaign);

// Of the worker that has failed: its latest calls, to be freed; and how many of libFuzzer's puzzles
// it had got to.
kf_script kf_campaign_history(const kf_campaign *campaign, const kf_worker *failed);
uint64_t kf_campaign_position(const kf_campaign *campaign, const kf_worker *failed);

void kf_campaign_end(kf_campaign *campaign);

#endif
