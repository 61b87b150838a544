// What a C++ solution pays for the judge's signature, before it has done any work.
#ifndef KF_COPYING_H
#define KF_COPYING_H

#include "bench/timer/timer.h"

// Times an empty solution in a session of its own, at the timer's sizes, or for a file at the
// largest. In nanoseconds a puzzle; 0 if the timer has timed no build that takes vectors.
double kf_time_empty_solution(const kf_timer *beside);

#endif
