// The compare command: is B faster than A?
#ifndef KF_COMPARE_H
#define KF_COMPARE_H

#include "statistics.h"
#include "workload.h"

typedef struct {
    char *const *words; // A, then the builds to set against it
    int count;
    kf_workload_choice workload;
    double margin; // as a fraction
    double seconds, timeout;
    bool json, markdown, fail_if_slower;
} kf_compare_options;

// "faster", "slower", "tie" or "unsure", for the ratio of B's time to A's.
const char *kf_verdict_on(kf_estimate ratio, double margin);

// Returns the exit status.
int kf_compare(const kf_compare_options *options);

#endif
