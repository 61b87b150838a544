#include "bench/shim.h"

#include <benchmark/benchmark.h>

#include <fstream>
#include <unistd.h>
#include <vector>

struct kf_benchmark_state {
    benchmark::State &library;
};

namespace {

struct Reporter : benchmark::BenchmarkReporter {
    double seconds = 0;

    bool ReportContext(const Context &) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        seconds = runs.front().real_accumulated_time;
    }
};

auto *register_benchmark(const char *name, kf_benchmark_fn *function, void *context) {
    return benchmark::RegisterBenchmark(name, [=](benchmark::State &library) {
        kf_benchmark_state state{library};
        function(&state, context);
    });
}

} // namespace

bool kf_benchmark_initialize(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    return !benchmark::ReportUnrecognizedArguments(argc, argv);
}

double kf_benchmark_time(const char *name, kf_benchmark_fn *function, void *context,
                         int64_t iterations) {
    register_benchmark(name, function, context)->Iterations(iterations);
    Reporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::ClearRegisteredBenchmarks();
    return reporter.seconds;
}

void kf_benchmark_register(const char *name, kf_benchmark_fn *function, void *context) {
    register_benchmark(name, function, context);
}

bool kf_benchmark_run_into(const char *path) {
    std::ofstream report(path);
    // It is made first, since it takes its colours from whether standard output is a terminal.
    const auto &display = benchmark::CreateDefaultDisplayReporter();
    display->SetOutputStream(&report);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    size_t count = benchmark::RunSpecifiedBenchmarks(&*display);
    benchmark::Shutdown();
    return count > 0 && report.flush();
}

void kf_benchmark_set_label(kf_benchmark_state *state, const char *label) {
    state->library.SetLabel(label);
}

int64_t kf_benchmark_max_iterations(const kf_benchmark_state *state) {
    return state->library.max_iterations;
}

bool kf_benchmark_keep_running_batch(kf_benchmark_state *state, int64_t iterations) {
    return state->library.KeepRunningBatch(iterations);
}

void kf_benchmark_pause_timing(kf_benchmark_state *state) {
    state->library.PauseTiming();
}

void kf_benchmark_resume_timing(kf_benchmark_state *state) {
    state->library.ResumeTiming();
}
