// How long each build's warm-up and run are.
#ifndef KF_PLAN_H
#define KF_PLAN_H

#include "bench/timer/timer.h"

// Runs the build once in a process that does not count, to learn what its calls cost and how long
// its memory grows. If it fails, it is reported and has its verdict set.
void kf_rehearse(kf_timer *timer, int who);

// Sets the calls of every run, from those costs.
void kf_plan_runs(kf_timer *timer);

#endif
