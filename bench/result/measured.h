// From a timer's samples to a result. Its rows are the timer's builds, in their order. The
// command adds what only it knows, such as why it stopped.
#ifndef KF_MEASURED_H
#define KF_MEASURED_H

#include "bench/result/result.h"
#include "bench/timer/timer.h"

// Each build's own times, and its ratios to the baseline, the read floor and the fastest.
kf_result *kf_result_of_bench(const kf_timer *timer);

// Each build's ratios to the first. None may have failed.
kf_result *kf_result_of_comparison(const kf_timer *timer, double margin);

// The read floor among the timed builds, or -1.
int kf_floor_of(const kf_timer *timer);

#endif
