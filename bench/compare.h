// The compare command: is B faster than A?
#ifndef KF_COMPARE_H
#define KF_COMPARE_H

#include "pool.h"
#include "statistics.h"

typedef struct {
    const char *a, *b;
    kf_pool_choice pools;
    double margin; // as a fraction
    double seconds, timeout;
    bool json;
} kf_compare_options;

// "faster", "slower", "tie" or "unsure", for the ratio of B's time to A's.
const char *kf_verdict_on(kf_estimate ratio, double margin);

// Returns the exit status.
int kf_compare(const kf_compare_options *options);

#endif
