// Google Benchmark, for C. Each function is the library's one of like name.
#ifndef KF_SHIM_H
#define KF_SHIM_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kf_benchmark_state kf_benchmark_state;
typedef void kf_benchmark_fn(kf_benchmark_state *state, void *context);

// False, after the library's own message, if it does not know a flag.
bool kf_benchmark_initialize(int argc, char **argv);

// Runs one benchmark once, with that many iterations, and returns the seconds that have elapsed on
// the library's clock.
double kf_benchmark_time(const char *name, kf_benchmark_fn *function, void *context,
                         int64_t iterations);

// The library and its flags choose its iterations.
void kf_benchmark_register(const char *name, kf_benchmark_fn *function, void *context);

// Runs with the library's own report, which goes to that file. Whatever else is printed goes to
// standard error. False if no benchmark matches the filter, or the file cannot be written.
bool kf_benchmark_run_into(const char *path);

void kf_benchmark_set_label(kf_benchmark_state *state, const char *label);
int64_t kf_benchmark_max_iterations(const kf_benchmark_state *state);
bool kf_benchmark_keep_running_batch(kf_benchmark_state *state, int64_t iterations);
void kf_benchmark_pause_timing(kf_benchmark_state *state);
void kf_benchmark_resume_timing(kf_benchmark_state *state);

#ifdef __cplusplus
}
#endif

#endif
