// How many calls each build makes, and in what turns.
#ifndef KF_PLAN_H
#define KF_PLAN_H

#include "bench/timer/measurement.h"

// A series of that build on that stream, with its usual warm-up, and no calls or rounds yet.
kf_series kf_series_on(const kf_measurement *m, int who, int stream);

// Replaces the timer's series by those that give the figures.
void kf_plan_timing(kf_measurement *m);

// The calls that one process of the build times on that stream.
int64_t kf_calls_timed(const kf_measurement *m, int who, int stream);

// How many different puzzles its processes have been timed on, and whether one meets any twice.
int kf_puzzles_met(const kf_measurement *m, int who, int stream);
bool kf_puzzles_repeat(const kf_measurement *m, int who, int stream);

#endif
