// keyfit-timer: a Google Benchmark program, with a benchmark NAME/FAMILY/SIZE for each series of
// its job. Under `bench` and `compare` it holds one build, and each repetition is a turn that it
// takes with the other builds' processes. Given the library's flags, it runs as any such program.
#include "bench/shim.h"
#include "bench/worker/pool.h"
#include "bench/worker/turns.h"
#include "runner/worker.h"

#include <string.h>

KF_BEFORE_LOADING(kf_start_worker);

static kf_timer_job *job;

static int batch_of(const kf_job_series *series, int64_t left) {
    return left < series->batch ? (int)left : series->batch;
}

// The warm-up comes after the refill, which may push the build's tables out of the caches.
static int next_batch(kf_job_series *series, int64_t left, int warm_calls) {
    int batch = batch_of(series, left);
    kf_refill_pool(&series->timed, series->kind == KF_NO_CALLS ? 0 : batch);
    for (int warmed = 0; warmed < warm_calls; warmed += series->batch) {
        kf_warm_up(series->who, &series->warm_up, batch_of(series, warm_calls - warmed));
    }
    if (series->kind == KF_SECOND_SIGHT) {
        kf_call_on_pool(series->who);
    }
    return batch;
}

// The benchmark. An iteration is one call, on a puzzle of its own.
static void time_calls(kf_benchmark_state *state, void *context) {
    kf_job_series *series = context;
    bool is_long = series->long_warm_calls && series->turns_taken % 2 == 1;
    int warm_calls = is_long ? series->long_warm_calls : series->warm_calls;
    series->turns_taken++;

    int64_t left = kf_benchmark_max_iterations(state);
    int batch = next_batch(series, left, warm_calls);
    while (kf_benchmark_keep_running_batch(state, batch)) {
        kf_call_on_pool(series->who);
        left -= batch;
        if (left > 0) {
            kf_benchmark_pause_timing(state);
            batch = next_batch(series, left, kf_rewarm_calls(warm_calls, series->batch));
            kf_benchmark_resume_timing(state);
        }
    }
}

static void take_turn(kf_benchmark_state *state, void *context) {
    kf_job_series *series = context;
    kf_turn *turn = kf_begin_turn(job);
    time_calls(state, series);
    kf_end_turn(turn);
}

// The thread's own time leaves out a spell in which another process had the core. It would also
// leave out a wait, as for a helper thread, so it is used only where there was none.
static void record(int benchmark, int repetition, double real_seconds, double cpu_seconds) {
    kf_turn *turn = &kf_turns_of(job)[job->series[benchmark].first_turn + repetition];
    turn->ns = 1e9 * (turn->was_preempted && !turn->waited ? cpu_seconds : real_seconds);
}

static void ask_what_it_picks(void) {
    const kf_held_plugin *plugin = kf_own_pulse->plugins;
    union {
        void *object;
        const char *(*function)(void);
    } name = {kf_symbol_in(plugin->path.text, "kf_opens_name")};
    if (name.object && strcmp(plugin->entry, "kf_opens") == 0) {
        kf_enter(0);
        snprintf(job->picked, sizeof job->picked, "%s", name.function());
        kf_leave(0, 0);
    }
}

static void run_in_turns(void) {
    for (kf_job_series *series = job->series; series < job->series + job->count; series++) {
        kf_benchmark_register(series->name, take_turn, series, series->calls, series->turns);
    }
    kf_await_token(job);
    kf_benchmark_run(record);
    ask_what_it_picks();
    kf_leave_table(job);
}

static bool run_freely(void) {
    for (kf_job_series *series = job->series; series < job->series + job->count; series++) {
        kf_benchmark_register(series->name, time_calls, series, 0, 0);
    }
    return kf_benchmark_run_into(job->report);
}

int main(int argc, char **argv) {
    job = kf_ready();
    kf_open_pool(job);
    if (!kf_benchmark_initialize(argc, argv)) {
        return KF_EXIT_UNABLE;
    }
    if (job->takes_turns) {
        run_in_turns();
    } else if (!run_freely()) {
        return KF_EXIT_UNABLE;
    }
    kf_finish();
    return KF_EXIT_OK;
}
