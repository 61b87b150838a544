#ifndef KF_ROUND_H
#define KF_ROUND_H

#include "job.h"

// Puts one puzzle, given with its bytes, to the reference and to every build that has time for it.
// Returns whether it opens. A failure ends the process.
bool kf_play_round(kf_fuzz_job *job, const kf_sketch *sketch, const uint8_t *bytes, size_t length);

#endif
