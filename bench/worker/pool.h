// The puzzles that keyfit-timer holds as plain grids, and the loop that calls a build on them.
#ifndef KF_POOL_H
#define KF_POOL_H

#include "bench/timer/job.h"

// Maps the pool and the job's streams. It touches all that the calls will read, so that any later
// page fault is the build's own.
void kf_open_pool(kf_timer_job *job);

// Makes the pool the next `count` puzzles of that stream.
void kf_refill_pool(kf_cursor *cursor, int count);

// Calls the plug-in on each of them. A wrong answer ends the process.
void kf_call_on_pool(int who);

// Does the same on the next `count` puzzles of that stream, and leaves the pool as it is.
void kf_warm_up(int who, kf_cursor *cursor, int count);

#endif
