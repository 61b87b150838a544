// The loop that is timed, and the pool of puzzles that it reads as plain grids.
#ifndef KF_TIMED_LOOP_H
#define KF_TIMED_LOOP_H

#include "bench/timer/job.h"

void kf_open_pool(kf_timer_job *job);

// Puts the cursor's next `count` puzzles in the pool from that slot on, as one batch.
void kf_fill_batch(int slot, kf_cursor *cursor, int count);

// Calls the plug-in on each puzzle of the batch at that slot. A wrong answer ends the process.
void kf_call_on_batch(int slot, int who);

#endif
