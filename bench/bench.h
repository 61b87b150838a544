// The bench command: every build's times, and who is fastest.
#ifndef KF_BENCH_H
#define KF_BENCH_H

#include "bench/reports/output.h"
#include "bench/timer/session.h"

typedef struct {
    kf_timing_options timing;
    int processes; // of each build; 0 leaves it to keyfit
    bool seeks_worst;
    bool brief; // no whole processes
    kf_output output;
    GStrv library_flags; // with any, Google Benchmark decides what runs, and prints it
} kf_bench_options;

// Adds the read floor to the builds. Returns the exit status.
int kf_bench(kf_builds *builds, const kf_bench_options *options);

#endif
