#include "shim.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>
#include <vector>

namespace {

struct Collector : benchmark::BenchmarkReporter {
    std::vector<double> seconds;

    bool ReportContext(const Context &) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (run.run_type == Run::RT_Iteration) {
                seconds.push_back(run.real_accumulated_time);
            }
        }
    }
};

} // namespace

int kf_run_benchmarks(double (*body)(void), const int *repetitions, int count, double *seconds) {
    std::string program = "keyfit-timer";
    char *argv[] = {program.data(), nullptr};
    int argc = 1;
    benchmark::Initialize(&argc, argv);
    auto repetition = [body](benchmark::State &state) {
        while (state.KeepRunning()) {
            state.SetIterationTime(body());
        }
    };
    for (int i = 0; i < count; i++) {
        benchmark::RegisterBenchmark(std::to_string(i), repetition)
            ->UseManualTime()
            ->Iterations(1)
            ->Repetitions(repetitions[i]);
    }
    Collector collector;
    benchmark::RunSpecifiedBenchmarks(&collector);
    benchmark::Shutdown();
    std::copy(collector.seconds.begin(), collector.seconds.end(), seconds);
    return static_cast<int>(collector.seconds.size());
}
