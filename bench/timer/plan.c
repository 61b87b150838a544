#include "bench/timer/plan.h"

#include "bench/timer/settle.h"

#include <math.h>

// Each process times a build on KF_LONG_RUN puzzles of a stream, or for this long if that is fewer.
static const double NS_A_STREAM = (double)KF_LONG_RUN * 200;

// The usual warm-up before a turn is this many calls, or this long. A call that is ten times as
// long warms itself up.
enum { WARM_CALLS = 256 };
static const double WARM_NS = 100e3;

// Builds whose costs are within this factor are timed on the very same puzzles.
static const double ALIKE = 2;

// A build that may remember is kept from repeats, if this many puzzles can be had without them.
enum { ENOUGH_PUZZLES = 512 };

// Work that comes twice in a run might as well have come once or three times.
enum { LONGER_AFTER_A_STALL = 4 };

enum { FEWEST_ROUNDS = 2, FINALIST_ROUNDS = 6 };
static const double NS_A_FINALIST_TURN = 40e3;

static int warm_calls_for(const kf_entry *entry, double cost_ns) {
    if (cost_ns > 10 * WARM_NS) {
        return 0;
    }
    return entry->warming * (int)fmin(ceil(WARM_NS / cost_ns), WARM_CALLS);
}

kf_series kf_series_on(const kf_measurement *m, int who, int stream) {
    const kf_entry *entry = &m->entries[who];
    return (kf_series){.who = who,
                       .stream = &m->workload->streams[stream],
                       .warm_up = &m->workload->warm_ups[stream],
                       .warm_offset = kf_puzzles_to_settle(m, who, stream),
                       .batch = kf_batch_for(m->timer.pool, entry->cost_ns[stream]),
                       .warm_calls = warm_calls_for(entry, entry->cost_ns[stream])};
}

static bool is_running(const kf_measurement *m, int who) {
    return !m->timer.builds->items[who].verdict;
}

// The cost by which the build's calls are counted out. The cheapest build leads all those that are
// like it, then the cheapest of the rest leads those like it, and so on.
static double cost_of_leader(const kf_measurement *m, int who, int stream) {
    double own = m->entries[who].cost_ns[stream];
    double leader = 0;
    while (ALIKE * leader < own) {
        double next = own;
        for (int other = 0; other < m->timer.builds->count; other++) {
            double cost = m->entries[other].cost_ns[stream];
            if (is_running(m, other) && cost > ALIKE * leader) {
                next = fmin(next, cost);
            }
        }
        leader = next;
    }
    return leader;
}

static double long_run_of(const kf_measurement *m, int who, int stream) {
    return fmin(ceil(NS_A_STREAM / cost_of_leader(m, who, stream)), KF_LONG_RUN);
}

// As many as can be, since short turns see the most alike a machine. But a turn should have a call,
// fill a large pool, and outlast its warm-up.
static int rounds_for(const kf_measurement *m, int stream) {
    double rounds = fmin(KF_MOST_ROUNDS, (double)KF_LONG_RUN / m->timer.pool);
    for (int who = 0; who < m->timer.builds->count; who++) {
        if (is_running(m, who)) {
            int warm_calls = kf_series_on(m, who, stream).warm_calls;
            rounds = fmin(rounds, long_run_of(m, who, stream) / kf_max(warm_calls, 1));
        }
    }
    return kf_max((int)rounds, FEWEST_ROUNDS);
}

static int divided_up(double total, int parts) {
    return (int)ceil(total / parts);
}

// Every puzzle of a file counts alike, so each build makes whole passes over it.
static void fit_to_file(const kf_measurement *m, kf_series *series) {
    int length = m->file_limit ? m->file_limit : series->stream->list_length;
    if (length >= series->rounds) {
        series->calls = divided_up(length, series->rounds);
        series->rounds = divided_up(length, series->calls);
    } else {
        series->calls = 1;
        series->rounds -= series->rounds % length;
    }
    if (!m->file_limit && !kf_may_remember(&m->entries[series->who])) {
        series->calls *= divided_up(long_run_of(m, series->who, 0), series->calls * series->rounds);
    }
    series->is_whole = true;
}

static void fit_to_family(const kf_measurement *m, int stream, kf_series *series) {
    const kf_entry *entry = &m->entries[series->who];
    series->calls = divided_up(long_run_of(m, series->who, stream), series->rounds);
    if (entry->has_stalled && !kf_may_remember(entry)) {
        series->calls *= LONGER_AFTER_A_STALL;
    }
    int calls = series->calls * series->rounds;
    kf_extend_stream(series->stream, calls);
    int fresh = series->stream->fresh;
    if (kf_may_remember(entry) && fresh >= ENOUGH_PUZZLES && fresh < calls) {
        series->calls = fresh / series->rounds;
        series->is_whole = true;
    }
}

static void plan_stream(kf_measurement *m, int stream) {
    kf_series block[KF_MAX_BUILDS];
    int count = m->timer.builds->count;
    int rounds = rounds_for(m, stream);
    for (int who = 0; who < count; who++) {
        block[who] = kf_series_on(m, who, stream);
        block[who].rounds = rounds;
        if (kf_is_file_workload(m->workload)) {
            fit_to_file(m, &block[who]);
        } else {
            fit_to_family(m, stream, &block[who]);
        }
    }
    int first = kf_timer_add_block(&m->timer, block, count);
    for (int who = 0; who < count; who++) {
        m->entries[who].series[stream] = first + who;
    }
}

// Each build's finalist of that rank.
static void plan_finalists(kf_measurement *m, int rank) {
    kf_series block[KF_MAX_BUILDS];
    int count = 0;
    for (int who = 0; who < m->timer.builds->count; who++) {
        kf_entry *entry = &m->entries[who];
        if (rank < entry->finalists.count) {
            double cost_ns = entry->finalists.cost_ns[rank];
            int calls = (int)fmin(ceil(NS_A_FINALIST_TURN / cost_ns), KF_USUAL_POOL);
            entry->finalist_series[rank] = m->timer.series_count + count;
            block[count++] = (kf_series){.who = who,
                                         .stream = &entry->finalist_stream,
                                         .warm_up = &entry->finalist_stream,
                                         .only = rank + 1,
                                         .batch = kf_batch_for(m->timer.pool, cost_ns),
                                         .warm_calls = calls * entry->warming,
                                         .calls = calls,
                                         .rounds = FINALIST_ROUNDS};
        }
    }
    if (count) {
        kf_timer_add_block(&m->timer, block, count);
    }
}

void kf_plan_timing(kf_measurement *m) {
    kf_timer_clear(&m->timer);
    m->timer.in_order = false;
    kf_plan_settling(m);
    for (int stream = 0; stream < m->workload->count; stream++) {
        plan_stream(m, stream);
    }
    for (int rank = 0; rank < KF_MOST_FINALISTS; rank++) {
        plan_finalists(m, rank);
    }
}

int64_t kf_calls_timed(const kf_measurement *m, int who, int stream) {
    const kf_series *series = &m->timer.series[m->entries[who].series[stream]];
    return (int64_t)series->calls * series->rounds;
}

int kf_puzzles_met(const kf_measurement *m, int who, int stream) {
    const kf_series *series = &m->timer.series[m->entries[who].series[stream]];
    int groups = series->is_whole ? 1 : kf_group_of(&m->timer, m->timer.processes - 1) + 1;
    const kf_stream *s = series->stream;
    int distinct = (s->list_length ? s->list_length : s->count) - s->repeated;
    return (int)fmin((double)(groups * kf_calls_timed(m, who, stream)), distinct);
}

// The last turn may run a few puzzles past the end.
bool kf_puzzles_repeat(const kf_measurement *m, int who, int stream) {
    const kf_stream *s = &m->workload->streams[stream];
    int64_t calls = kf_calls_timed(m, who, stream);
    return calls > s->fresh + kf_min(KF_MOST_ROUNDS, s->fresh / KF_MOST_ROUNDS);
}
