// The sanitised worker's side of a job. libFuzzer owns the main loop, and calls in here.
#ifndef KF_ROUNDS_H
#define KF_ROUNDS_H

#include "fuzz/job.h"

// Sets the target's hooks, and replaces libFuzzer's arguments. Under KF_UNIFORM it never returns.
void kf_begin_rounds(kf_fuzz_job *job, int *argc, char ***argv);

#endif
