// The plain worker's side of a job.
#ifndef KF_STAGES_H
#define KF_STAGES_H

#include "fuzz/job.h"

// Takes its turns until the last round. A failure ends the process.
void kf_play_stages(kf_fuzz_job *job);

#endif
