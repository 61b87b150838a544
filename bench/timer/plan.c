#include "bench/timer/plan.h"

#include <math.h>

// A build whose mean call takes less than this makes a long run, unless one stream of that would
// last too long. Any other gets a run of a fixed time.
static const double FAST_NS = 250;
static const double LONGEST_STREAM_NS = 0.5e9;
static const double SLOW_RUN_NS = 0.08e9;

// Builds whose costs lie within this factor are timed on the very same puzzles.
static const double ALIKE = 1.5;

// The usual warm-up is this share of a run, or this many calls if that is less.
static const double WARM_UP_SHARE = 0.25;
static const double WARM_UP_CALLS = 1 << 17;

// A rehearsal's slices start at one call, and grow by a factor until this many of them make a run.
enum { SLICE_GROWTH = 4, FEWEST_SLICES = 8 };

// It counts the refills too, which may take far longer than a fast build's calls.
static const double LONGEST_REHEARSAL_SECONDS = 3;
enum { PAGES_OF_NOISE = 16 };

static int divide_up(int count, int by) {
    return (count + by - 1) / by;
}

// On one stream, where a call costs that much.
static int calls_in_a_run(const kf_workload *workload, const kf_plan *plan, double cost_ns) {
    double mean = 1;
    for (int stream = 0; stream < workload->count; stream++) {
        mean *= pow(plan->cost_ns[stream], 1.0 / workload->count);
    }
    double ns = mean < FAST_NS ? LONGEST_STREAM_NS : SLOW_RUN_NS / workload->count;
    return (int)fmin(ceil(ns / fmax(cost_ns, 1)), kf_share_of_a_long_run(workload));
}

typedef struct {
    const kf_build *build;
    const kf_workload *workload;
    kf_timer_process process;
    kf_cursor puzzles[KF_FAMILIES];
    double latest_ns[KF_FAMILIES]; // what a call took in the last slice
    double seconds, calls;
} rehearsal;

// A slice on each stream, of at most `most` calls. A cost is that of the quicker of the last two
// slices, since set-up may fall in one. False if the process failed.
static bool rehearse_a_round(rehearsal *r, kf_plan *plan, int most) {
    for (int stream = 0; stream < r->workload->count; stream++) {
        int run = calls_in_a_run(r->workload, plan, plan->cost_ns[stream]);
        kf_benchmark_spec series =
            kf_series_on(r->build, r->workload, stream, r->latest_ns[stream]);
        series.puzzles = r->puzzles[stream];
        series.calls = kf_min(most, divide_up(run, FEWEST_SLICES));
        double ns = 0;
        if (!kf_run_slice(&r->process, &series, &ns)) {
            return false;
        }
        r->puzzles[stream] = series.puzzles;
        plan->cost_ns[stream] = fmin(r->latest_ns[stream], ns / series.calls);
        r->latest_ns[stream] = ns / series.calls;
        r->seconds += r->process.job->seconds;
        r->calls += series.calls;
    }
    return true;
}

// It goes on until the build's memory has not grown for as many calls as a process will make.
static bool rehearse_until_settled(rehearsal *r, kf_plan *plan) {
    long most_pages = 0;
    double grew_until = 0;
    for (int most = 1; rehearse_a_round(r, plan, most);
         most = kf_min(SLICE_GROWTH * most, KF_LONG_RUN)) {
        long pages = kf_own_pages(r->process.worker->pid);
        if (pages > most_pages + PAGES_OF_NOISE) {
            most_pages = pages;
            grew_until = r->calls;
        }
        double run = 0;
        for (int stream = 0; stream < r->workload->count; stream++) {
            run += calls_in_a_run(r->workload, plan, plan->cost_ns[stream]);
        }
        double warm_up = fmin(WARM_UP_SHARE * run, WARM_UP_CALLS);
        plan->warm_up = fmax(warm_up, grew_until) / run;
        if (r->calls - grew_until >= warm_up + run) {
            return true;
        }
        if (r->seconds > LONGEST_REHEARSAL_SECONDS && most >= KF_USUAL_POOL) {
            plan->unsettled = grew_until == r->calls;
            return true;
        }
    }
    return false;
}

// It starts again after a failure that was not the build's fault.
static kf_plan rehearse(kf_build *build, const kf_workload *workload,
                        const kf_conditions *conditions) {
    kf_plan plan = {0};
    kf_plugin plugin = {.build = build, .flavour = KF_TIMED};
    kf_shared pool = kf_new_pool(workload);
    for (bool done = false; !done && !build->verdict;) {
        rehearsal r = {.build = build,
                       .workload = workload,
                       .process = kf_timer_process_open(plugin, conditions, workload, &pool, 1)};
        for (int stream = 0; stream < workload->count; stream++) {
            r.puzzles[stream] = workload->streams[stream].timed;
        }
        kf_timer_process_start(&r.process);
        done = rehearse_until_settled(&r, &plan);
        kf_timer_process_close(&r.process);
    }
    kf_unshare(&pool);
    return plan;
}

static void cut_file_to(double seconds, kf_workload *file, const kf_plan *plans, int count) {
    double ns_a_puzzle = 0;
    for (int who = 0; who < count; who++) {
        ns_a_puzzle += (double)KF_FEWEST_SETS * plans[who].cost_ns[0];
    }
    double puzzles = fmax(1e9 * seconds / ns_a_puzzle, 1);
    if (puzzles < file->streams[0].timed.count) {
        file->cut_short_at = file->streams[0].timed.count = (int)puzzles;
    }
}

static double least_alike_cost(const kf_builds *builds, const kf_plan *plans, int who, int stream) {
    double own = plans[who].cost_ns[stream];
    double least = own;
    for (int other = 0; other < builds->count; other++) {
        double cost = plans[other].cost_ns[stream];
        if (!builds->items[other].verdict && ALIKE * cost > own) {
            least = fmin(least, cost);
        }
    }
    return least;
}

kf_plan *kf_plan_runs(kf_builds *builds, kf_workload *workload, const kf_conditions *conditions,
                      double seconds) {
    kf_plan *plans = g_new(kf_plan, (size_t)builds->count);
    for (int who = 0; who < builds->count; who++) {
        kf_progress((double)who / builds->count, "rehearsing %s", builds->items[who].label);
        plans[who] = rehearse(&builds->items[who], workload, conditions);
    }
    int pass = 1; // every puzzle of a file counts alike, so a run is whole passes over it
    if (kf_is_file_workload(workload)) {
        cut_file_to(seconds, workload, plans, builds->count);
        pass = workload->streams[0].timed.count;
    }
    for (int who = 0; who < builds->count; who++) {
        for (int stream = 0; stream < workload->count; stream++) {
            double cost_ns = least_alike_cost(builds, plans, who, stream);
            int calls = calls_in_a_run(workload, &plans[who], cost_ns);
            plans[who].calls[stream] = divide_up(calls, pass) * pass;
        }
    }
    return plans;
}
