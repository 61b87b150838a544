#include "bench/timer/settle.h"

#include "base/statistics.h"
#include "bench/timer/estimate.h"

#include <math.h>

// A build usually settles for this long on each stream, or this many calls.
static const double USUAL_NS = 1e6;
enum { USUAL_CALLS = 2048 };

// Work that goes on for longer than this is no set-up, and is timed.
static const double LONGEST_NS = 1e9;
static const double NS_TO_REFILL = 40; // for each call

// Fewer page faults than this cost next to nothing, unless they are of huge pages.
enum { FEW_FAULTS = 8, FEW_PAGES = 256 };

// A turn has stalled if it takes this much longer than the median one, and twice as long.
static const double STALL_NS = 1e6;

static int calls_to_settle(const kf_entry *entry, int stream) {
    double usual = fmax(1, fmin(USUAL_NS / entry->cost_ns[stream], USUAL_CALLS));
    return kf_max((int)usual, entry->settling_calls[stream]);
}

int kf_puzzles_to_settle(const kf_measurement *m, int who, int stream) {
    return 2 * calls_to_settle(&m->entries[who], stream); // see kf_calls_in
}

void kf_plan_settling(kf_measurement *m) {
    enum { PAUSES = 32, TRIES = 8 };
    kf_stream *warm_ups = m->workload->warm_ups;
    for (int who = 0; who < m->timer.builds->count; who++) {
        kf_entry *entry = &m->entries[who];
        for (int i = 0; i < m->workload->count; i++) {
            kf_series series = {.who = who,
                                .stream = &warm_ups[i],
                                .warm_up = &warm_ups[i],
                                .batch = kf_batch_for(m->timer.pool, entry->cost_ns[i]),
                                .calls = calls_to_settle(entry, i),
                                .rounds = 1,
                                .settles = true};
            entry->settle_series[i] = kf_timer_add_block(&m->timer, &series, 1);
        }
        kf_series pauses = {who,        KF_NO_CALLS,     warm_ups,       warm_ups,
                            .batch = 1, .calls = PAUSES, .rounds = TRIES};
        kf_timer_add_block(&m->timer, &pauses, 1);
    }
}

// What the first processes of a build showed. The counts are of its calls, from the first.
typedef struct {
    double settling_calls;
    double calls;
    double to_last_fault, to_first_stall; // 0 if there was none
    long faults, new_pages;
} unrest;

static double calls_in_a_turn(const kf_series *series) {
    return series->calls +
           (double)kf_untimed_calls(series->warm_calls, series->batch, series->calls);
}

// An interruption strikes one process, so a stall must show in two.
static void look_for_stall(const kf_timer *timer, int index, unrest *seen) {
    const kf_series *series = &timer->series[index];
    double least[KF_MOST_ROUNDS];
    double sorted[KF_MOST_ROUNDS];
    for (int round = 0; round < series->rounds; round++) {
        least[round] = fminf(kf_timer_records(timer, index, 0)[round].ns,
                             kf_timer_records(timer, index, 1)[round].ns);
        sorted[round] = least[round];
    }
    double median = kf_median(sorted, series->rounds);
    for (int round = 0; round < series->rounds && seen->to_first_stall == 0; round++) {
        if (least[round] > 2 * median + STALL_NS / series->calls) {
            seen->to_first_stall = seen->calls + (round + 1) * calls_in_a_turn(series);
        }
    }
}

static unrest unrest_of(const kf_timer *timer, int who) {
    unrest seen = {0};
    for (int index = 0; index < timer->series_count; index++) {
        const kf_series *series = &timer->series[index];
        if (series->who != who || series->kind == KF_NO_CALLS || series->only) {
            continue;
        }
        if (series->settles) {
            seen.calls += series->calls;
            seen.settling_calls = seen.calls;
            continue;
        }
        if (timer->processes > 1) {
            look_for_stall(timer, index, &seen);
        }
        const kf_turn_record *turns = kf_timer_records(timer, index, 0);
        for (int round = 0; round < series->rounds; round++) {
            seen.calls += calls_in_a_turn(series);
            seen.faults += turns[round].faults;
            seen.new_pages += turns[round].new_pages;
            if (turns[round].new_pages) {
                seen.to_last_fault = seen.calls;
            }
        }
    }
    return seen;
}

// A first touch brings a new page, after one fault or two. Faults on memory that the build gives
// back and takes again bring none: that work recurs, and is timed.
static bool was_touching_new_memory(const unrest *seen) {
    bool are_many = seen->faults >= FEW_FAULTS || seen->new_pages >= FEW_PAGES;
    return are_many && seen->new_pages > 0 && seen->faults <= 3 * seen->new_pages + FEW_PAGES;
}

// A stall that came once is then set-up. One that recurs will be met again.
static bool settle_longer(kf_measurement *m, int who) {
    kf_entry *entry = &m->entries[who];
    unrest seen = unrest_of(&m->timer, who);
    bool is_growing = was_touching_new_memory(&seen);
    double calls = m->restarts ? 0 : seen.to_first_stall;
    if (is_growing) {
        calls = fmax(calls, fmax(seen.to_last_fault, 4 * seen.settling_calls));
    }
    double ns = 0;
    for (int i = 0; i < m->workload->count; i++) {
        ns += m->timer.series[entry->settle_series[i]].calls * (entry->cost_ns[i] + NS_TO_REFILL);
    }
    double factor = calls / seen.settling_calls;
    entry->never_settles = is_growing;
    entry->has_stalled |= seen.to_first_stall > 0;
    if (calls == 0 || ns * fmin(factor, 2) > LONGEST_NS) {
        return false;
    }
    for (int i = 0; i < m->workload->count; i++) {
        int before = m->timer.series[entry->settle_series[i]].calls;
        entry->settling_calls[i] = (int)ceil(before * fmin(factor, LONGEST_NS / ns));
    }
    return true;
}

bool kf_settle_longer(kf_measurement *m) {
    bool any = false;
    for (int who = 0; who < m->timer.builds->count; who++) {
        if (!m->timer.builds->items[who].verdict) {
            any |= settle_longer(m, who);
        }
    }
    return any;
}

double kf_setup_ns(const kf_measurement *m, int who) {
    const kf_timer *timer = &m->timer;
    const kf_entry *entry = &m->entries[who];
    double setup_ns = 0;
    double usual_ns = 0;
    for (int i = 0; i < m->workload->count; i++) {
        double cost_ns = kf_time_of(timer, &entry->series[i], 1).estimate.value;
        int index = entry->settle_series[i];
        double least_ns = INFINITY;
        for (int process = 0; process < kf_min(timer->processes, KF_GROUP); process++) {
            least_ns = fmin(least_ns, kf_timer_records(timer, index, process)->ns);
        }
        setup_ns += timer->series[index].calls * (least_ns - cost_ns);
        usual_ns += timer->series[index].calls * entry->cost_ns[i];
    }
    // A neighbour alone can slow the calls by 60%.
    return timer->load_ns[who] + (setup_ns > 0.6 * usual_ns ? setup_ns : 0);
}
