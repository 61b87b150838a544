// One build's time over another's, from turns taken side by side, and the verdict on it.
#ifndef KF_RATIO_H
#define KF_RATIO_H

#include "bench/timer/measure.h"

#include <jansson.h>

// A smaller difference is a tie.
#define KF_USUAL_MARGIN 0.05

typedef enum { KF_UNSURE, KF_TIE, KF_FASTER, KF_SLOWER } kf_speed_verdict;

// On B, from the ratio of its time to A's. The inverse ratio gives the opposite verdict.
kf_speed_verdict kf_verdict_on(kf_estimate ratio, double margin);

// Bonferroni's rule: with this confidence in each, that many intervals all hold, 19 times in 20.
double kf_confidence_among(int comparisons);

// For a ratio to the fastest of that many builds. Any might have come out fastest, so it counts as
// one comparison among all pairs.
double kf_confidence_among_pairs(int builds);

// `streams` has a bit for each of the workload's streams that counts.
kf_figure kf_ratio_between(const kf_timer *timer, int over, int under, unsigned streams,
                           double confidence);

// Its `ratio`, `low`, `high` and `verdict`. A part of a file gives no verdict.
json_t *kf_json_of_ratio(const kf_timer *timer, kf_figure ratio, double margin);

#endif
