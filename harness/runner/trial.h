// Putting a script to one plug-in, in a worker of its own.
#ifndef KF_TRIAL_H
#define KF_TRIAL_H

#include "runner/pool.h"

typedef struct kf_trial {
    kf_worker *worker;
    kf_shared shared;
    kf_trial_job *job;
    double seconds; // as in the job
    bool cut_off;   // the last run, by Ctrl-C

    // If set, it is called every few milliseconds of a run.
    void (*follow)(const struct kf_trial *trial, void *context);
    void *context;
} kf_trial;

kf_trial kf_trial_open(kf_plugin plugin, const kf_judge_options *judge);
void kf_trial_close(kf_trial *trial);

// Runs the calls in a fresh process, up to the first failure, and returns what was seen there.
const kf_failure *kf_try_afresh(kf_trial *trial, const kf_call *calls, int count);

// One call, in the process that served the one before if that still lives.
const kf_failure *kf_try(kf_trial *trial, const kf_call *call);

// The calls that the last run made, the failing one last.
kf_script kf_calls_made(const kf_trial *trial);

#endif
