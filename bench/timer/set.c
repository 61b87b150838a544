#include "bench/timer/set.h"

#include <math.h>
#include <string.h>

static const double SECONDS_FOR_A_CYCLE = 30;

// After this many sets, the warm-up is at its shortest again.
enum { WARM_UP_LENGTHS = 2 * KF_CYCLE };

// A worst puzzle gets a few slices, each of about this long.
enum { SLICES_ON_A_WORST_PUZZLE = 2 };
static const double NS_ON_A_WORST_PUZZLE = 100e3;

// What some slices have taken.
typedef struct {
    double ns;
    int64_t calls;
} tally;

// One build's part in the set.
typedef struct {
    kf_build *build;
    const kf_plan *plan;
    kf_entry *entry;
    kf_timer_process process;
    kf_benchmark_spec series[KF_FAMILIES];
    tally warm_up[KF_FAMILIES], end_of_warm_up[KF_FAMILIES];
    tally first_pass[KF_FAMILIES], run[KF_FAMILIES], worst[KF_MOST_FINALISTS];
    double slice_ns[KF_FAMILIES][KF_MOST_SLICES]; // of a call, by round
} member;

typedef struct {
    const kf_workload *workload;
    int number;                     // from 0
    int slices;                     // in a run
    member *members[KF_MAX_BUILDS]; // in the order of the next round
    int count;
    kf_random random;
    bool failed; // after which no slice is run
} set;

static double ns_a_call(tally t) {
    return t.calls ? t.ns / (double)t.calls : 0;
}

// If so many rounds share `calls` evenly. It rounds up, so the first round has at least one.
static int64_t calls_before(int round, int rounds, int calls) {
    return ((int64_t)calls * round + rounds - 1) / rounds;
}

static int calls_in(int round, int rounds, int calls) {
    return (int)(calls_before(round + 1, rounds, calls) - calls_before(round, rounds, calls));
}

// For that many calls on one stream. A slice should fill the pool.
static int rounds_for(const set *s, int calls) {
    return kf_clamp(calls / s->workload->pool, 1, s->slices / s->workload->count);
}

// Returns what the slice took, and adds that to `sum`.
static tally run_slice(set *s, member *m, kf_benchmark_spec *series, int calls, tally *sum) {
    tally slice = {.calls = calls};
    series->calls = calls;
    if (calls && !s->failed) {
        s->failed = !kf_run_slice(&m->process, series, &slice.ns);
    }
    sum->ns += slice.ns;
    sum->calls += calls;
    return slice;
}

// So that no build always follows the same other.
static void shuffle_members(set *s) {
    for (int i = 1; i < s->count; i++) {
        int other = kf_below(&s->random, i + 1);
        member *moved = s->members[i];
        s->members[i] = s->members[other];
        s->members[other] = moved;
    }
}

// Each set takes a slow build on through the list, from where the one before stopped.
static void find_place_in_lists(const set *s, member *m) {
    for (int stream = 0; stream < s->workload->count; stream++) {
        m->series[stream] = kf_series_on(m->build, s->workload, stream, m->plan->cost_ns[stream]);
        kf_cursor *puzzles = &m->series[stream].puzzles;
        puzzles->next = (int)((int64_t)s->number * m->plan->calls[stream] % puzzles->count);
    }
}

// It is a part of a run, on other puzzles.
static void warm_up(set *s, member *m) {
    int streams = s->workload->count;
    int rounds = s->slices / streams;
    int slices = (int)ceil(m->plan->warm_up * s->slices) + s->number % WARM_UP_LENGTHS;
    for (int slice = 0; slice < slices; slice++) {
        int stream = slice % streams;
        int round = slice / streams % rounds;
        int calls = calls_in(round, rounds, m->plan->calls[stream]);
        kf_benchmark_spec series = m->series[stream];
        series.puzzles = series.lead_in;
        tally taken = run_slice(s, m, &series, calls, &m->warm_up[stream]);
        m->series[stream].lead_in = series.puzzles;
        if (calls) {
            m->end_of_warm_up[stream] = taken;
        }
    }
}

// For the builds whose runs go past the end of the stream.
static void time_first_passes(set *s, int stream) {
    int length = s->workload->streams[stream].timed.count;
    int rounds = rounds_for(s, length);
    for (int round = 0; round < rounds; round++) {
        shuffle_members(s);
        for (int i = 0; i < s->count; i++) {
            member *m = s->members[i];
            if (kf_runs_out(m->plan, s->workload, stream)) {
                kf_benchmark_spec *series = &m->series[stream];
                series->lead_in_calls = series->batch;
                run_slice(s, m, series, calls_in(round, rounds, length), &m->first_pass[stream]);
                series->lead_in_calls = 0;
            }
        }
    }
}

// Every call is timed, so no work of a build can fall between two slices.
static void time_runs(set *s) {
    int rounds = rounds_for(s, kf_share_of_a_long_run(s->workload));
    for (int round = 0; round < rounds; round++) {
        for (int stream = 0; stream < s->workload->count; stream++) {
            shuffle_members(s);
            for (int i = 0; i < s->count; i++) {
                member *m = s->members[i];
                int calls = calls_in(round, rounds, m->plan->calls[stream]);
                tally taken = run_slice(s, m, &m->series[stream], calls, &m->run[stream]);
                m->slice_ns[stream][round] = ns_a_call(taken);
            }
        }
    }
}

static void time_finalist(set *s, member *m, int rank) {
    double cost_ns = m->entry->finalists.cost_ns[rank];
    int calls = (int)ceil(NS_ON_A_WORST_PUZZLE / cost_ns);
    kf_benchmark_spec series = kf_series_on(m->build, s->workload, 0, cost_ns);
    series.puzzles = series.lead_in = m->entry->finalist_lists[rank];
    series.lead_in_calls = kf_min(calls, series.batch);
    run_slice(s, m, &series, calls, &m->worst[rank]);
}

static void time_finalists(set *s) {
    for (int round = 0; round < SLICES_ON_A_WORST_PUZZLE * KF_MOST_FINALISTS; round++) {
        int rank = round % KF_MOST_FINALISTS;
        for (int i = 0; i < s->count; i++) {
            if (rank < s->members[i]->entry->finalists.count) {
                time_finalist(s, s->members[i], rank);
            }
        }
    }
}

// Loading, and what the warm-up took beyond the usual time of its calls. A third of it may be
// noise.
static double setup_ns_of(const member *m, int streams) {
    double taken = 0;
    double usual = 0;
    for (int stream = 0; stream < streams; stream++) {
        double usual_call = fmax(ns_a_call(m->run[stream]), ns_a_call(m->end_of_warm_up[stream]));
        taken += m->warm_up[stream].ns;
        usual += (double)m->warm_up[stream].calls * usual_call;
    }
    double loading = 1e9 * m->process.worker->pulse->seen.seconds_to_load;
    return loading + (taken > 1.5 * usual ? taken - usual : 0);
}

static void keep_samples(const set *s, const member *m) {
    kf_entry *entry = m->entry;
    for (int stream = 0; stream < s->workload->count; stream++) {
        kf_timing *timing = &entry->streams[stream];
        kf_add_to_timing(timing, (kf_sample){.run = ns_a_call(m->run[stream]),
                                             .first_pass = ns_a_call(m->first_pass[stream])});
        for (int round = 0; round < s->slices; round++) {
            if (m->slice_ns[stream][round] > 0) {
                g_array_append_val(timing->slices, m->slice_ns[stream][round]);
            }
        }
    }
    for (int rank = 0; rank < entry->finalists.count; rank++) {
        kf_add_to_timing(&entry->worst[rank], (kf_sample){.run = ns_a_call(m->worst[rank])});
    }
    double setup_ns = setup_ns_of(m, s->workload->count);
    entry->setup_ns = s->number ? fmin(entry->setup_ns, setup_ns) : setup_ns;
    memcpy(entry->picked, m->process.job->picked, sizeof entry->picked);
}

static void add_member(set *s, const kf_timer *timer, int who, const kf_shared *pool, int core) {
    member *m = g_new0(member, 1);
    m->build = &timer->builds->items[who];
    m->plan = &timer->plans[who];
    m->entry = &timer->entries[who];
    kf_plugin plugin = {.build = m->build, .flavour = KF_TIMED, .layout = s->number % KF_LAYOUTS};
    m->process = kf_timer_process_open(plugin, timer->conditions, s->workload, pool, 1);
    m->process.job->core = core;
    kf_timer_process_start(&m->process);
    find_place_in_lists(s, m);
    warm_up(s, m);
    s->members[s->count++] = m;
}

// False if a process failed.
static bool try_set(const kf_timer *timer, int slices) {
    set s = {.workload = timer->workload,
             .number = timer->sets,
             .slices = slices,
             .random = {(uint64_t)timer->sets}};
    kf_shared pool = kf_new_pool(s.workload);
    int core = kf_this_core();
    for (int who = 0; who < timer->builds->count && !s.failed; who++) {
        if (kf_is_timed(timer, who)) {
            add_member(&s, timer, who, &pool, core);
        }
    }

    kf_pin(0, core); // keyfit joins the builds, so that their core never falls idle between slices
    for (int stream = 0; stream < s.workload->count; stream++) {
        time_first_passes(&s, stream);
    }
    time_runs(&s);
    time_finalists(&s);
    kf_run_on(&timer->conditions->cores.set);

    for (int i = 0; i < s.count && !s.failed; i++) {
        s.failed = !kf_timer_process_finish(&s.members[i]->process);
    }
    for (int i = 0; i < s.count; i++) {
        if (!s.failed) {
            keep_samples(&s, s.members[i]);
        }
        kf_timer_process_close(&s.members[i]->process);
        g_free(s.members[i]);
    }
    kf_unshare(&pool);
    return !s.failed;
}

void kf_run_set(kf_timer *timer, int slices) {
    while (!try_set(timer, slices)) {
    }
    timer->sets++;
}

void kf_run_sets(kf_timer *timer, int sets) {
    int most = sets ? sets : KF_CYCLE;
    double end = sets ? INFINITY : kf_now() + SECONDS_FOR_A_CYCLE;
    while (timer->sets < most && (timer->sets < KF_FEWEST_SETS || kf_now() < end)) {
        kf_progress((double)timer->sets / most, "timing in process %d", timer->sets + 1);
        kf_run_set(timer, KF_USUAL_SLICES);
    }
    kf_progress_clear();
}
