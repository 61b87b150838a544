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

// It counts the refills too, which may take far longer than a fast build's calls.
static const double LONGEST_REHEARSAL_SECONDS = 3;
enum { PAGES_OF_NOISE = 16 };

static int calls_in_a_run(const kf_workload *workload, const kf_entry *entry, double cost_ns) {
    double mean = 1;
    for (int stream = 0; stream < workload->count; stream++) {
        mean *= pow(entry->streams[stream].cost_ns, 1.0 / workload->count);
    }
    double ns = mean < FAST_NS ? LONGEST_STREAM_NS : SLOW_RUN_NS / workload->count;
    return (int)fmin(ceil(ns / fmax(cost_ns, 1)), kf_share_of_a_long_run(workload));
}

typedef struct {
    kf_seat seat;
    kf_cursor puzzles[KF_FAMILIES];
    double latest[KF_FAMILIES]; // what a call took in the last turn
    double seconds, calls;
} rehearsal;

// A turn on each stream, of an eighth of its run or `most` calls. A cost is that of the
// quicker of the last two turns, since set-up may fall in one. False if the process failed.
static bool rehearse_a_round(rehearsal *r, const kf_build *build, kf_entry *entry, int most) {
    const kf_workload *workload = r->seat.workload;
    for (int stream = 0; stream < workload->count; stream++) {
        kf_series series = kf_series_on(build, workload, stream, r->latest[stream]);
        double *cost_ns = &entry->streams[stream].cost_ns;
        series.puzzles = r->puzzles[stream];
        series.calls = kf_min(most, (calls_in_a_run(workload, entry, *cost_ns) + 7) / 8);
        double ns = 0;
        if (!kf_take_turn(&r->seat, &series, &ns)) {
            return false;
        }
        r->puzzles[stream] = series.puzzles;
        *cost_ns = fmin(r->latest[stream], ns / series.calls);
        r->latest[stream] = ns / series.calls;
        r->seconds += r->seat.job->seconds;
        r->calls += series.calls;
    }
    return true;
}

// It goes on until the build's memory has not grown for as many calls as a process will make.
static bool rehearse_until_settled(rehearsal *r, const kf_build *build, kf_entry *entry) {
    const kf_workload *workload = r->seat.workload;
    long most_pages = 0;
    double grew_until = 0;
    for (int most = 1;; most = kf_min(4 * most, KF_LONG_RUN)) {
        if (!rehearse_a_round(r, build, entry, most)) {
            return false;
        }
        long pages = kf_own_pages(r->seat.worker->pid);
        if (pages > most_pages + PAGES_OF_NOISE) {
            most_pages = pages;
            grew_until = r->calls;
        }
        double run = 0;
        for (int stream = 0; stream < workload->count; stream++) {
            run += calls_in_a_run(workload, entry, entry->streams[stream].cost_ns);
        }
        double warm_up = fmin(WARM_UP_SHARE * run, WARM_UP_CALLS);
        entry->warm_up = fmax(warm_up, grew_until) / run;
        if (r->calls - grew_until >= warm_up + run) {
            return true;
        }
        if (r->seconds > LONGEST_REHEARSAL_SECONDS && most >= KF_USUAL_POOL) {
            entry->unsettled = grew_until == r->calls;
            return true;
        }
    }
}

void kf_rehearse(kf_timer *timer, int who) {
    kf_build *build = &timer->builds->items[who];
    kf_shared pool = kf_new_pool(timer->workload);
    for (bool done = false; !done && !build->verdict;) {
        rehearsal r = {kf_open_seat((kf_plugin){build, KF_TIMED, 0}, timer->conditions,
                                    timer->workload, &pool, 1),
                       .calls = 0};
        for (int stream = 0; stream < timer->workload->count; stream++) {
            r.puzzles[stream] = timer->workload->streams[stream].timed;
        }
        kf_start_seat(&r.seat);
        done = rehearse_until_settled(&r, build, &timer->entries[who]);
        kf_close_seat(&r.seat);
    }
    kf_unshare(&pool);
}

static double least_alike_cost(const kf_timer *timer, int who, int stream) {
    double own = timer->entries[who].streams[stream].cost_ns;
    double least = own;
    for (int other = 0; other < timer->builds->count; other++) {
        double cost = timer->entries[other].streams[stream].cost_ns;
        if (kf_is_timed(timer, other) && ALIKE * cost > own) {
            least = fmin(least, cost);
        }
    }
    return least;
}

// Every puzzle of a file counts alike, so a run is whole passes over it.
void kf_plan_runs(kf_timer *timer) {
    const kf_workload *workload = timer->workload;
    for (int who = 0; who < timer->builds->count; who++) {
        kf_entry *entry = &timer->entries[who];
        for (int stream = 0; stream < workload->count; stream++) {
            int calls = calls_in_a_run(workload, entry, least_alike_cost(timer, who, stream));
            int unit = kf_is_file_workload(workload) ? workload->streams[stream].timed.count : 1;
            entry->streams[stream].calls = (calls + unit - 1) / unit * unit;
        }
    }
}
