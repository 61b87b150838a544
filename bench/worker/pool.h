// The puzzles that keyfit-timer holds as plain grids, and the loop that calls a build on them.
#ifndef KF_TIMER_POOL_H
#define KF_TIMER_POOL_H

#include "bench/timer/job.h"

void kf_open_pool(kf_timer_job *job);

// Puts the cursor's next `count` puzzles in the pool from that slot on, as one batch.
void kf_fill_batch(int slot, kf_cursor *cursor, int count);

// Calls the plug-in on each puzzle of the batch at that slot. A wrong answer ends the process.
void kf_call_on_batch(int slot, int who);

#endif
