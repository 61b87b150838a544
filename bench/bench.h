// The bench command.
#ifndef KF_BENCH_H
#define KF_BENCH_H

#include "build.h"
#include "workload.h"

typedef struct {
    kf_builds builds; // the read floor is added
    kf_workload_choice workload;
    int processes; // 0 leaves it to keyfit
    double timeout;
    bool brief; // no worst puzzles, no whole processes
    bool json, markdown;
    const char *report; // a folder, or NULL
} kf_bench_options;

// Returns the exit status.
int kf_bench(kf_bench_options *options);

#endif
