// The sanitised worker's side of a job. libFuzzer owns the main loop, and calls in here.
#ifndef KF_ROUNDS_H
#define KF_ROUNDS_H

#include "fuzz/job.h"

// Returns the arguments for libFuzzer, unless the job has no use for that.
kf_argv kf_begin_rounds(kf_fuzz_job *job, const char *program);

// These three serve their namesakes in target.h.
void kf_play_in_round(const kf_sketch *sketch);
size_t kf_input_of_round(uint8_t *data, size_t size, size_t max_size, unsigned seed);
bool kf_round_may_cross(void);

#endif
