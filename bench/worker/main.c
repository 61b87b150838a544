// keyfit-timer: a Google Benchmark program, with a benchmark NAME/FAMILY/SIZE for each series of
// its job. Under `bench`, `compare` and `worst` it holds one build, and runs one series for each
// slice that keyfit gives it. Given the library's flags, it runs as any such program.
#include "bench/shim.h"
#include "bench/timer/cores.h"
#include "bench/worker/timed_loop.h"
#include "runner/worker/worker.h"

#include <math.h>
#include <string.h>
#include <time.h>

KF_BEFORE_LOADING(kf_start_worker);

static kf_timer_job *job;
static double pause_ns;
static int pauses; // in the latest run

// A place in the pool, which is a ring of batches, and the calls that are left from there on.
typedef struct {
    int slot;
    int64_t left;
} place;

// Moves on by a batch, and returns its size.
static int advance(place *p, const kf_benchmark_spec *series) {
    int count = kf_min(series->batch, job->pool - p->slot);
    count = p->left < count ? (int)p->left : count;
    *p = (place){.slot = (p->slot + count) % job->pool, .left = p->left - count};
    return count;
}

static void fill_next(place *filled, kf_benchmark_spec *series) {
    int slot = filled->slot;
    kf_fill_batch(slot, &series->puzzles, advance(filled, series));
}

// The library asks the kernel for the CPU time just after it has started the wall clock. A refill
// has pushed that code out of the caches, so it would cost more than the pause that is taken off.
static void warm_the_clock(void) {
    struct timespec unused;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &unused);
}

// The benchmark. An iteration is one call, on a puzzle of its own. A batch is refilled as soon as
// it has been used, since to refill the whole pool would push a build's tables out of the cache.
static void time_calls(kf_benchmark_state *state, void *context) {
    kf_benchmark_spec *series = context;
    if (series->repeats) {
        kf_benchmark_set_label(state, "puzzles repeat");
    }
    if (series->lead_in_calls) {
        kf_fill_batch(0, &series->lead_in, series->lead_in_calls);
        kf_call_on_batch(0, series->who);
    }
    place called = {.slot = 0, .left = kf_benchmark_max_iterations(state)};
    place filled = called;
    do {
        fill_next(&filled, series);
    } while (filled.slot && filled.left);

    pauses = 0;
    warm_the_clock();
    for (int slot = 0; kf_benchmark_keep_running_batch(state, kf_max(advance(&called, series), 1));
         slot = called.slot) {
        kf_call_on_batch(slot, series->who);
        if (filled.left) {
            kf_benchmark_pause_timing(state);
            fill_next(&filled, series);
            pauses++;
            warm_the_clock();
            kf_benchmark_resume_timing(state);
        }
    }
}

static void time_pauses(kf_benchmark_state *state, void *context) {
    (void)context;
    while (kf_benchmark_keep_running_batch(state, 1)) {
        kf_benchmark_pause_timing(state);
        kf_benchmark_resume_timing(state);
    }
}

// What stopping and starting the clock adds to each batch.
static double cost_of_a_pause(void) {
    enum { TRIES = 4, PAUSES = 31 };
    double least = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        least = fmin(least, kf_benchmark_time("pauses", time_pauses, NULL, PAUSES) / (PAUSES + 1));
    }
    return 1e9 * least;
}

// It wakes on the set's core. It is then free to use the others, as a build with threads needs to,
// but the scheduler has no reason to move it.
static void run_slice(void *context) {
    static const double LEAST_NS = 0.1;
    kf_benchmark_spec *series = context;
    kf_run_on(&job->cores);
    double start = kf_now();
    double ns = 1e9 * kf_benchmark_time(series->name, time_calls, series, series->calls);
    job->seconds = kf_now() - start;
    job->ns = fmax(ns - (pauses + 1) * pause_ns, series->calls * LEAST_NS);
    kf_pin(0, job->core);
}

static void ask_what_it_picks(void) {
    const kf_held_plugin *plugin = kf_own_pulse->plugins;
    union {
        void *object;
        const char *(*function)(void);
    } name = {kf_symbol_in(plugin->path, "kf_opens_name")};
    if (name.object && strcmp(plugin->entry, "kf_opens") == 0) {
        kf_enter(0);
        snprintf(job->picked, sizeof job->picked, "%s", name.function());
        kf_leave(0, 0);
    }
}

static void serve_slices(void) {
    pause_ns = cost_of_a_pause();
    kf_serve_requests(run_slice, job->series);
    ask_what_it_picks();
}

static bool run_freely(void) {
    for (kf_benchmark_spec *series = job->series; series < job->series + job->count; series++) {
        kf_benchmark_register(series->name, time_calls, series);
    }
    return kf_benchmark_run_into(job->report);
}

int main(int argc, char **argv) {
    job = kf_ready();
    kf_open_pool(job);
    if (!kf_benchmark_initialize(argc, argv)) {
        return KF_EXIT_UNABLE;
    }
    if (!*job->report) {
        serve_slices();
    } else if (!run_freely()) {
        return KF_EXIT_UNABLE;
    }
    kf_finish();
    return KF_EXIT_OK;
}
