// Google Benchmark, for C.
#ifndef KF_SHIM_H
#define KF_SHIM_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    void (*before)(void *context); // not timed
    void (*iteration)(void *context);
    void *context;
    int iterations, repetitions;
    double seconds; // the result: an iteration's time in the fastest repetition
} kf_benchmark;

// Runs all the repetitions of all of them, interleaved in random order.
void kf_run_benchmarks(kf_benchmark *benchmarks, int count);

#ifdef __cplusplus
}
#endif

#endif
