// Putting chosen puzzles to one implementation, in a sanitised worker that is restarted as needed.
#ifndef KF_TRIAL_H
#define KF_TRIAL_H

#include "job.h"

typedef struct {
    kf_shared job;
    kf_worker worker;
    int channel;
    int output; // where the worker prints, as for kf_fork
    double timeout;
} kf_trial;

kf_trial kf_trial_open(const kf_build *build, double timeout);
void kf_trial_close(kf_trial *trial);

// One call, in the process that served the one before if that still lives.
kf_symptom kf_try(kf_trial *trial, const kf_puzzle *puzzle);

// The puzzles in order, in a fresh process, up to the first symptom. Returns how many were run.
int kf_try_afresh(kf_trial *trial, const kf_puzzle *puzzles, int count, kf_symptom *symptom);

// As kf_try_afresh, and returns all that the worker printed, sanitizer reports too; to be freed.
char *kf_try_aloud(kf_trial *trial, const kf_puzzle *puzzles, int count, kf_symptom *symptom);

#endif
