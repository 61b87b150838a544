// From a timer's turns to figures with intervals. docs/method.md gives the formula and an example.
#ifndef KF_ESTIMATE_H
#define KF_ESTIMATE_H

#include "base/statistics.h"
#include "bench/timer/timer.h"

#define KF_CONFIDENCE 0.95

typedef struct {
    kf_estimate estimate;
    bool disturbed; // too few turns were quiet, so all count, and the interval is widened
} kf_figure;

// The geometric mean, over these series, of the nanoseconds that a puzzle takes.
kf_figure kf_time_of(const kf_timer *timer, const int *series, int count);

// Each series in `over` is set against its partner in `under`, round by round.
typedef struct {
    const int *over, *under;
    int count;
} kf_series_pairs;

// The geometric mean of the ratios of times, over the pairs that `chosen` has a bit for. The other
// pairs still show how unlike the two sides are.
#define KF_ALL_PAIRS (~0U)
kf_figure kf_ratio_of(const kf_timer *timer, kf_series_pairs pairs, unsigned chosen,
                      double confidence);

// The same choice for a time.
kf_figure kf_time_among(const kf_timer *timer, const int *series, int count, unsigned chosen);

#endif
