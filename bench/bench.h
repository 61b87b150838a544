// The bench and worst commands.
#ifndef KF_BENCH_H
#define KF_BENCH_H

#include "climb.h"
#include "pool.h"

typedef struct {
    const char *only;
    kf_pool_choice pools;
    int processes;
    double timeout;
    bool brief; // no worst puzzles, no whole processes
    bool json;
} kf_bench_options;

// Both return the exit status.
int kf_bench(const kf_bench_options *options);
int kf_worst(const char *name, const kf_climb_options *options);

#endif
