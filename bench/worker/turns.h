// Taking turns with the other processes of a set. Only the one that holds the token runs.
#ifndef KF_TURNS_H
#define KF_TURNS_H

#include "bench/timer/job.h"

// Waits for the token for the first time.
void kf_await_token(kf_timer_job *job);

// The token is passed on only as the next turn begins. So the library's own work between two
// repetitions never falls in another build's turn.
kf_turn *kf_begin_turn(kf_timer_job *job);
void kf_end_turn(kf_turn *turn);

// Passes the token on for the last time, and waits for the others to finish.
void kf_leave_table(kf_timer_job *job);

#endif
