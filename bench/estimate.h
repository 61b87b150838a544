// From a timer's turns to figures with intervals. docs/method.md gives the reasons.
#ifndef KF_ESTIMATE_H
#define KF_ESTIMATE_H

#include "statistics.h"
#include "timer.h"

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
} kf_pairs;

// The ratio of times for the pair at index `only`, or the geometric mean of them all. The other
// pairs still show how unlike the two sides are.
enum { KF_ALL_PAIRS = -1 };
kf_figure kf_ratio_of(const kf_timer *timer, kf_pairs pairs, int only, double confidence);

// How many different puzzles a series has been timed on.
int kf_puzzles_timed(const kf_timer *timer, int series);

#endif
