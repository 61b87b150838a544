// The bench command.
#ifndef KF_BENCH_H
#define KF_BENCH_H

#include "bench/reports/output.h"
#include "bench/timer/workload.h"
#include "plugin/build.h"

typedef struct {
    kf_builds builds; // the read floor is added
    kf_workload_choice workload;
    int processes; // of each build; 0 leaves it to keyfit
    double timeout;
    bool latency;
    bool seeks_worst;
    bool brief; // no whole processes
    kf_output output;
    kf_argv library_flags; // with any, Google Benchmark decides what runs, and prints it
} kf_bench_options;

// Returns the exit status.
int kf_bench(kf_bench_options *options);

#endif
