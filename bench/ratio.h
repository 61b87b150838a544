// One build's time over another's, from batches timed side by side. A ratio says two things: its
// direction, if its interval excludes 1, and in its verdict whether it passes the margin.
#ifndef KF_RATIO_H
#define KF_RATIO_H

#include "bench/timer/timer.h"

#define KF_USUAL_MARGIN 0.05

typedef enum { KF_UNSURE, KF_TIE, KF_FASTER, KF_SLOWER } kf_speed_verdict;

// A value of 0 means that there is none.
typedef struct {
    double value, low, high;
    bool disturbed;
    kf_speed_verdict verdict;
} kf_ratio;

// On B, from the ratio of its time to A's. The inverse ratio gives the opposite verdict.
kf_speed_verdict kf_verdict_on(kf_estimate ratio, double margin);

// KF_FASTER or KF_SLOWER, by however little; or, if the interval holds 1, its verdict.
kf_speed_verdict kf_direction_of(kf_ratio ratio);

static inline bool kf_is_a_difference(kf_speed_verdict verdict) {
    return verdict == KF_FASTER || verdict == KF_SLOWER;
}

kf_ratio kf_inverse_of(kf_ratio ratio);

// Bonferroni's rule: with this confidence in each, that many intervals all hold, 19 times in 20.
double kf_confidence_among(int comparisons);

// For a ratio to the fastest of that many builds. Any might have come out fastest, so it counts as
// one comparison among all pairs.
double kf_confidence_among_pairs(int builds);

// `streams` has a bit for each of the workload's streams that counts.
kf_figure kf_ratio_between(const kf_timer *timer, int over, int under, unsigned streams,
                           double confidence);

// In a comparison, where A is the first build.
kf_figure kf_against_a(const kf_timer *timer, int who, unsigned streams);

#endif
