#include "bench/timer/timer.h"

#include "bench/timer/cores.h"

#include <math.h>
#include <string.h>

// The sets start a turn later each, and after this many begin again.
enum { LATEST_START = 2 * KF_CYCLE };

// A worst puzzle gets a few turns, each of about this long.
enum { TURNS_ON_A_WORST_PUZZLE = 2 };
static const double NS_ON_A_WORST_PUZZLE = 100e3;

// What some turns have taken.
typedef struct {
    double ns;
    int64_t calls;
} tally;

// One build's process.
typedef struct {
    kf_seat seat;
    kf_series series[KF_FAMILIES];
    tally warm_up[KF_FAMILIES], end_of_warm_up[KF_FAMILIES];
    tally first_pass[KF_FAMILIES], run[KF_FAMILIES], worst[KF_MOST_FINALISTS];
    double turns[KF_FAMILIES][KF_MOST_TURNS];
} process;

typedef struct {
    kf_timer *timer;
    process *processes;               // by build
    int builds[KF_MAX_BUILDS], count; // those that are timed
    int rounds;                       // in a run; each has a turn for every stream and build
    kf_random random;
    bool failed; // after which no turn is taken
} set;

static double ns_a_call(tally t) {
    return t.calls ? t.ns / (double)t.calls : 0;
}

// The calls of that round, if so many rounds share `calls`. The first has at least one.
static int calls_in(int round, int rounds, int64_t calls) {
    return (int)((calls * (round + 1) + rounds - 1) / rounds -
                 (calls * round + rounds - 1) / rounds);
}

// A turn should fill the pool.
static int rounds_for(const kf_timer *timer, int calls) {
    return kf_clamp(calls / timer->workload->pool, 1, timer->turns / timer->workload->count);
}

static tally take_turn(set *s, int who, kf_series *series, int calls, tally *sum) {
    tally turn = {0, calls};
    series->calls = calls;
    if (calls && !s->failed) {
        s->failed = !kf_take_turn(&s->processes[who].seat, series, &turn.ns);
    }
    *sum = (tally){sum->ns + turn.ns, sum->calls + calls};
    return turn;
}

// So that no build always follows the same other.
static void shuffle_builds(set *s) {
    for (int i = 1; i < s->count; i++) {
        int other = kf_below(&s->random, i + 1);
        int moved = s->builds[i];
        s->builds[i] = s->builds[other];
        s->builds[other] = moved;
    }
}

// Each set takes a slow build on through the list, from where the one before stopped.
static void start_process(set *s, int who, const kf_shared *pool, int core) {
    const kf_timer *timer = s->timer;
    kf_build *build = &timer->builds->items[who];
    process *p = &s->processes[who];
    kf_plugin plugin = {build, KF_TIMED, timer->processes % KF_LAYOUTS};
    p->seat = kf_open_seat(plugin, timer->conditions, timer->workload, pool, 1);
    p->seat.job->core = core;
    kf_start_seat(&p->seat);
    for (int stream = 0; stream < timer->workload->count; stream++) {
        const kf_timing *timing = &timer->entries[who].streams[stream];
        p->series[stream] = kf_series_on(build, timer->workload, stream, timing->cost_ns);
        kf_cursor *puzzles = &p->series[stream].puzzles;
        puzzles->next = (int)((int64_t)timer->processes * timing->calls % puzzles->count);
    }
}

// It is a part of a run, on other puzzles.
static void warm_up(set *s, int who) {
    const kf_entry *entry = &s->timer->entries[who];
    process *p = &s->processes[who];
    int streams = s->timer->workload->count;
    int rounds = s->timer->turns / streams;
    int turns = (int)ceil(entry->warm_up * s->timer->turns) + s->timer->processes % LATEST_START;
    for (int turn = 0; turn < turns; turn++) {
        int stream = turn % streams;
        kf_series series = p->series[stream];
        series.puzzles = series.lead_in;
        int calls = calls_in(turn / streams % rounds, rounds, entry->streams[stream].calls);
        tally taken = take_turn(s, who, &series, calls, &p->warm_up[stream]);
        p->series[stream].lead_in = series.puzzles;
        if (calls) {
            p->end_of_warm_up[stream] = taken;
        }
    }
}

// For the builds whose runs go past the end of the stream.
static void time_first_passes(set *s, int stream) {
    int length = s->timer->workload->streams[stream].timed.count;
    int rounds = rounds_for(s->timer, length);
    for (int round = 0; round < rounds; round++) {
        shuffle_builds(s);
        for (const int *who = s->builds; who < s->builds + s->count; who++) {
            if (kf_runs_out(s->timer, *who, stream)) {
                process *p = &s->processes[*who];
                kf_series *series = &p->series[stream];
                series->lead_in_calls = series->batch;
                take_turn(s, *who, series, calls_in(round, rounds, length), &p->first_pass[stream]);
                series->lead_in_calls = 0;
            }
        }
    }
}

// Every call is timed, so no work of a build can fall between two turns.
static void time_runs(set *s) {
    for (int round = 0; round < s->rounds; round++) {
        for (int stream = 0; stream < s->timer->workload->count; stream++) {
            shuffle_builds(s);
            for (const int *who = s->builds; who < s->builds + s->count; who++) {
                process *p = &s->processes[*who];
                int calls =
                    calls_in(round, s->rounds, s->timer->entries[*who].streams[stream].calls);
                p->turns[stream][round] =
                    ns_a_call(take_turn(s, *who, &p->series[stream], calls, &p->run[stream]));
            }
        }
    }
}

static void time_worst_puzzle(set *s, int who, int rank) {
    const kf_entry *entry = &s->timer->entries[who];
    double cost_ns = entry->finalists.cost_ns[rank];
    kf_series series = kf_series_on(&s->timer->builds->items[who], s->timer->workload, 0, cost_ns);
    int calls = (int)ceil(NS_ON_A_WORST_PUZZLE / cost_ns);
    series.puzzles = series.lead_in = entry->finalist_lists[rank];
    series.lead_in_calls = kf_min(calls, series.batch);
    take_turn(s, who, &series, calls, &s->processes[who].worst[rank]);
}

static void time_worst_puzzles(set *s) {
    for (int round = 0; round < TURNS_ON_A_WORST_PUZZLE * KF_MOST_FINALISTS; round++) {
        int rank = round % KF_MOST_FINALISTS;
        for (const int *who = s->builds; who < s->builds + s->count; who++) {
            if (rank < s->timer->entries[*who].finalists.count) {
                time_worst_puzzle(s, *who, rank);
            }
        }
    }
}

// Loading, and what the warm-up took beyond the usual time of its calls. A third of it may be
// noise.
static double setup_of(const kf_timer *timer, const process *p) {
    double taken = 0;
    double usual = 0;
    for (int stream = 0; stream < timer->workload->count; stream++) {
        taken += p->warm_up[stream].ns;
        usual += (double)p->warm_up[stream].calls *
                 fmax(ns_a_call(p->run[stream]), ns_a_call(p->end_of_warm_up[stream]));
    }
    return 1e9 * p->seat.worker->pulse->seen.seconds_to_load +
           (taken > 1.5 * usual ? taken - usual : 0);
}

static void keep_samples(const set *s, int who) {
    const kf_timer *timer = s->timer;
    const process *p = &s->processes[who];
    kf_entry *entry = &timer->entries[who];
    for (int stream = 0; stream < timer->workload->count; stream++) {
        kf_timing *timing = &entry->streams[stream];
        kf_add_set(timing, ns_a_call(p->run[stream]), ns_a_call(p->first_pass[stream]));
        for (int round = 0; round < s->rounds; round++) {
            if (p->turns[stream][round] > 0) {
                g_array_append_val(timing->turns, p->turns[stream][round]);
            }
        }
    }
    for (int rank = 0; rank < entry->finalists.count; rank++) {
        kf_add_set(&entry->worst[rank], ns_a_call(p->worst[rank]), 0);
    }
    entry->setup_ns = fmin(timer->processes ? entry->setup_ns : INFINITY, setup_of(timer, p));
    memcpy(entry->picked, p->seat.job->picked, sizeof entry->picked);
}

// keyfit joins the builds on their core, so that it never falls idle between two turns.
static void take_turns(set *s, int core) {
    const cpu_set_t *cores = &s->timer->conditions->cores;
    kf_pin(0, core);
    for (int stream = 0; stream < s->timer->workload->count; stream++) {
        time_first_passes(s, stream);
    }
    time_runs(s);
    time_worst_puzzles(s);
    sched_setaffinity(0, sizeof *cores, cores);
}

// False if a process failed.
static bool try_set(kf_timer *timer) {
    set s = {timer, g_new0(process, (size_t)timer->builds->count),
             .rounds = rounds_for(timer, kf_share_of_a_long_run(timer->workload)),
             .random = {(uint64_t)timer->processes}};
    kf_shared pool = kf_new_pool(timer->workload);
    int core = kf_max(sched_getcpu(), 0);
    for (int who = 0; who < timer->builds->count && !s.failed; who++) {
        if (kf_is_timed(timer, who)) {
            s.builds[s.count++] = who;
            start_process(&s, who, &pool, core);
            warm_up(&s, who);
        }
    }
    take_turns(&s, core);
    for (int i = 0; i < s.count && !s.failed; i++) {
        s.failed = !kf_finish_seat(&s.processes[s.builds[i]].seat);
    }
    for (int i = 0; i < s.count; i++) {
        if (!s.failed) {
            keep_samples(&s, s.builds[i]);
        }
        kf_close_seat(&s.processes[s.builds[i]].seat);
    }
    kf_unshare(&pool);
    g_free(s.processes);
    return !s.failed;
}

void kf_run_set(kf_timer *timer) {
    while (!try_set(timer)) {
    }
    timer->processes++;
}

int kf_puzzles_met(const kf_timer *timer, int who, int stream) {
    double calls = (double)timer->processes * timer->entries[who].streams[stream].calls;
    return (int)fmin(calls, timer->workload->streams[stream].timed.count);
}
