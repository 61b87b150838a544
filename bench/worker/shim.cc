#include "shim.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

namespace {

// A benchmark's name is its index.
class Collector : public benchmark::BenchmarkReporter {
  public:
    explicit Collector(kf_benchmark *benchmarks) : benchmarks_(benchmarks) {}

    bool ReportContext(const Context &) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (run.run_type == Run::RT_Iteration) {
                double &fastest = benchmarks_[std::stoi(run.run_name.function_name)].seconds;
                fastest = std::min(fastest,
                                   run.real_accumulated_time / static_cast<double>(run.iterations));
            }
        }
    }

  private:
    kf_benchmark *benchmarks_;
};

} // namespace

void kf_run_benchmarks(kf_benchmark *benchmarks, int count) {
    // Given as flags, these also override any BENCHMARK_ variables in the environment.
    std::string flags[] = {"keyfit-timer",
                           "--benchmark_enable_random_interleaving=true",
                           "--benchmark_filter=.",
                           "--benchmark_dry_run=false",
                           "--benchmark_list_tests=false",
                           "--benchmark_min_warmup_time=0",
                           "--benchmark_display_aggregates_only=false",
                           "--benchmark_report_aggregates_only=false",
                           "--benchmark_out="};
    std::vector<char *> argv;
    for (std::string &flag : flags) {
        argv.push_back(flag.data());
    }
    int argc = static_cast<int>(argv.size());
    benchmark::Initialize(&argc, argv.data());
    for (int i = 0; i < count; i++) {
        kf_benchmark &job = benchmarks[i];
        job.seconds = std::numeric_limits<double>::infinity();
        auto body = [&job](benchmark::State &state) {
            job.before(job.context);
            while (state.KeepRunning()) {
                job.iteration(job.context);
            }
        };
        benchmark::RegisterBenchmark(std::to_string(i), body)
            ->Iterations(job.iterations)
            ->Repetitions(job.repetitions);
    }
    Collector collector(benchmarks);
    benchmark::RunSpecifiedBenchmarks(&collector);
    benchmark::Shutdown();
}
