// Timing whole processes with hyperfine.
#ifndef KF_HYPERFINE_H
#define KF_HYPERFINE_H

#include "base/spawn.h"

typedef struct {
    double mean, deviation, fastest; // seconds
} kf_wall_time;

// Times one command with `hyperfine -N`, for about `seconds`. False, after a note that says why, if
// hyperfine is missing or fails. A failure leaves the job undone.
bool kf_hyperfine(GStrv command, double seconds, kf_wall_time *time);

// The same for several commands, whose runs alternate, so that a slow spell strikes them alike.
bool kf_hyperfine_interleaved(const GStrv *commands, int count, int runs, kf_wall_time *times);

#endif
