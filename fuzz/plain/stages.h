// The plain worker's side of a job.
#ifndef KF_STAGES_H
#define KF_STAGES_H

#include "fuzz/job.h"

// Plays its part of each round, until the last. A failure ends the process.
void kf_play_stages(kf_fuzz_job *job);

#endif
