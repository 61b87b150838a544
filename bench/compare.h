// The compare command: is B faster than A?
#ifndef KF_COMPARE_H
#define KF_COMPARE_H

#include "bench/ratio.h"
#include "bench/reports/output.h"
#include "bench/timer/workload.h"

typedef struct {
    char *const *words; // A, then the builds to set against it
    int count;
    kf_workload_choice workload;
    double margin; // as a fraction
    double seconds, timeout;
    bool latency, fail_if_slower;
    kf_output output;
} kf_compare_options;

// Returns the exit status.
int kf_compare(const kf_compare_options *options);

#endif
