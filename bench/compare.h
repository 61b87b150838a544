// The compare command: is B faster than A? It opens a session (timer/session.h) and, for each size,
// a timer (timer/timer.h). It runs sets (timer/set.h) until the intervals of the ratios (ratio.h)
// decide, and then makes a result of them (result/measured.h) and prints it (reports/output.h).
// The calls that are timed are made in another program, by worker/timed_loop.c.
#ifndef KF_COMPARE_H
#define KF_COMPARE_H

#include "bench/reports/output.h"
#include "bench/timer/session.h"

typedef struct {
    char *const *words; // A, then the builds to set against it
    int count;
    kf_timing_options timing;
    double margin; // as a fraction
    double seconds;
    bool fail_if_slower;
    kf_output output;
} kf_compare_options;

// Returns the exit status.
int kf_compare(const kf_compare_options *options);

#endif
