// The worker's side of a trial.
#ifndef KF_SERVE_H
#define KF_SERVE_H

#include "runner/script.h"

#define KF_TRIAL_TASK "trial"

typedef struct {
    int count;
    bool exits;     // at the end, so that its destructors are tried too
    double seconds; // to stop after, once spent on calls
    int index;      // the call that it has reached
    uint64_t times; // and how often that has been made
    double first_call_seconds, spent;
    kf_call calls[];
} kf_trial_job;

// What the sanitised program does differently.
typedef struct {
    bool (*make_call)(const kf_call *call); // once; false, with the failure recorded, if it fails
    void (*end_script)(void);
} kf_trial_hooks;

// Runs the job's script at each request. `hooks` may be NULL.
void kf_serve_trials(kf_trial_job *job, const kf_trial_hooks *hooks);

#endif
