#ifndef KF_ROUND_H
#define KF_ROUND_H

#include "job.h"

// Puts one puzzle to the reference, and to each implementation that has time left. Returns the
// reference's answer; on any symptom, ends the process.
bool kf_play_round(kf_fuzz_job *job, const kf_sketch *sketch);

#endif
