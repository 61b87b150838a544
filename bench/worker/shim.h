// Google Benchmark, for C.
#ifndef KF_SHIM_H
#define KF_SHIM_H

#ifdef __cplusplus
extern "C" {
#endif

// Runs `count` benchmarks in order, each with its number of `repetitions`. A repetition is one call
// of `body`, which returns its own time, since it also does work that must not count. Writes the
// seconds that Google Benchmark reports for each to `seconds`, and returns how many there were.
int kf_run_benchmarks(double (*body)(void), const int *repetitions, int count, double *seconds);

#ifdef __cplusplus
}
#endif

#endif
