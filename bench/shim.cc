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
    kf_reporter_fn *report = nullptr;

    bool ReportContext(const Context &) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (run.run_type == Run::RT_Iteration) {
                report(static_cast<int>(run.family_index), static_cast<int>(run.repetition_index),
                       run.real_accumulated_time, run.cpu_accumulated_time);
            }
        }
    }
};

} // namespace

bool kf_benchmark_initialize(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    return !benchmark::ReportUnrecognizedArguments(argc, argv);
}

void kf_benchmark_register(const char *name, kf_benchmark_fn *function, void *context,
                           int64_t iterations, int repetitions) {
    auto *registered = benchmark::RegisterBenchmark(name, [=](benchmark::State &library) {
        kf_benchmark_state state{library};
        function(&state, context);
    });
    if (iterations > 0) {
        registered->Iterations(iterations)->Repetitions(repetitions);
    }
}

void kf_benchmark_run(kf_reporter_fn *reporter) {
    Reporter ours;
    ours.report = reporter;
    benchmark::RunSpecifiedBenchmarks(&ours);
    benchmark::Shutdown();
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
