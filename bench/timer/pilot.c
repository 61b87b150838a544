#include "bench/timer/pilot.h"

#include "base/statistics.h"
#include "bench/timer/plan.h"
#include "bench/timer/settle.h"
#include "plugin/symbols.h"

#include <math.h>

enum { ROUNDS = 8, MOST_SETS = 8, NO_SERIES = -1 };
static const double NS_A_TURN = 100e3;

// The long warm-up, against which a build's own is tried; and the longest that its own may become.
static const double LONG_WARM_UP_NS = 1.5e6;
enum { LONG_WARM_UP_TIMES = 8, MOST_WARMING = 256 };
static const double LONGEST_WARM_UP_NS = 4e6;

// A warm-up is too short if the long one gains this much, in all rounds but one.
static const double NOTICEABLE = 1.02;

// A build's series that test it, or NO_SERIES.
typedef struct {
    int warm_up;
    int first_sight, second_sight;
} probes;

static int calls_a_turn(double cost_ns) {
    return (int)fmin(ceil(NS_A_TURN / cost_ns), KF_USUAL_POOL);
}

static int rounds_at(double cost_ns) {
    return cost_ns > 20 * NS_A_TURN ? 2 : ROUNDS;
}

static double median_of(const kf_timer *timer, int series) {
    double times[KF_MOST_ROUNDS];
    for (int round = 0; round < timer->series[series].rounds; round++) {
        times[round] = kf_timer_records(timer, series, 0)[round].ns;
    }
    return kf_median(times, timer->series[series].rounds);
}

// The builds take turns, so that like builds get like costs.
static void plan_costs(kf_measurement *m, int stream) {
    kf_series block[KF_MAX_BUILDS];
    int count = m->timer.builds->count;
    double dearest = 0;
    for (int who = 0; who < count; who++) {
        dearest = fmax(dearest, m->entries[who].cost_ns[stream]);
    }
    for (int who = 0; who < count; who++) {
        block[who] = kf_series_on(m, who, stream);
        block[who].warm_calls /= m->entries[who].warming;
        block[who].calls = calls_a_turn(m->entries[who].cost_ns[stream]);
        block[who].rounds = rounds_at(dearest);
        m->entries[who].series[stream] = m->timer.series_count + who;
    }
    kf_timer_add_block(&m->timer, block, count);
}

static int dearest_stream(const kf_measurement *m, int who) {
    int dearest = 0;
    for (int i = 1; i < m->workload->count; i++) {
        if (m->entries[who].cost_ns[i] > m->entries[who].cost_ns[dearest]) {
            dearest = i;
        }
    }
    return dearest;
}

// Each build follows another and takes a turn after its own warm-up, and then one
// after a long warm-up.
static void plan_warm_ups(kf_measurement *m, probes *all) {
    kf_series block[KF_MAX_BUILDS];
    int count = 0;
    for (int who = 0; who < m->timer.builds->count; who++) {
        int stream = dearest_stream(m, who);
        double cost_ns = m->entries[who].cost_ns[stream];
        if (cost_ns > 2 * NS_A_TURN) {
            continue;
        }
        kf_series series = kf_series_on(m, who, stream);
        series.calls = calls_a_turn(cost_ns / 2);
        series.rounds = 2 * ROUNDS;
        series.offset = ROUNDS * series.calls;
        series.long_warm_calls =
            (int)fmax(LONG_WARM_UP_TIMES * series.warm_calls, LONG_WARM_UP_NS / cost_ns);
        all[who].warm_up = m->timer.series_count + count;
        block[count++] = series;
    }
    if (count) {
        kf_timer_add_block(&m->timer, block, count);
    }
}

static bool warm_up_longer(kf_measurement *m, int who, int series) {
    const kf_timer *timer = &m->timer;
    const kf_turn_record *turns = kf_timer_records(timer, series, 0);
    int gains = 0;
    for (int round = 0; round < 2 * ROUNDS; round += 2) {
        gains += turns[round].ns > NOTICEABLE * turns[round + 1].ns;
    }
    kf_entry *entry = &m->entries[who];
    double warm_up_ns = timer->series[series].warm_calls * median_of(timer, series);
    if (gains < ROUNDS - 1 || entry->warming >= MOST_WARMING || warm_up_ns > LONGEST_WARM_UP_NS) {
        return false;
    }
    entry->warming *= 4;
    return true;
}

// Single calls on new puzzles, against single calls on the puzzle just seen. A build that has
// nowhere to keep an answer is not tried: any gain would be the branch predictor's.
static void plan_second_sight(kf_measurement *m, int who, kf_stream *puzzles, probes *own) {
    const kf_build *build = &m->timer.builds->items[who];
    if (build->verdict || !kf_may_keep_state(build->plugins[KF_TIMED][0])) {
        return;
    }
    double cost_ns = m->entries[who].cost_ns[dearest_stream(m, who)];
    kf_series first = {who,
                       KF_FIRST_SIGHT,
                       puzzles,
                       puzzles,
                       .batch = 1,
                       .calls = kf_min(calls_a_turn(cost_ns), 32),
                       .rounds = rounds_at(cost_ns)};
    kf_series second = first;
    second.kind = KF_SECOND_SIGHT;
    second.offset = first.calls * first.rounds;
    own->first_sight = kf_timer_add_block(&m->timer, &first, 1);
    own->second_sight = kf_timer_add_block(&m->timer, &second, 1);
}

// Returns whether a warm-up has been lengthened.
static bool learn(kf_measurement *m, int who, probes own) {
    static const double NOISE_OF_ONE_CALL_NS = 30;
    kf_entry *entry = &m->entries[who];
    for (int i = 0; i < m->workload->count; i++) {
        entry->cost_ns[i] = fmax(median_of(&m->timer, entry->series[i]), 1);
    }
    if (own.second_sight != NO_SERIES) {
        entry->repeat_gain = (median_of(&m->timer, own.first_sight) + NOISE_OF_ONE_CALL_NS) /
                             (median_of(&m->timer, own.second_sight) + NOISE_OF_ONE_CALL_NS);
    }
    return own.warm_up != NO_SERIES && warm_up_longer(m, who, own.warm_up);
}

// Returns whether anything has changed that calls for another set.
static bool run_set(kf_measurement *m, bool costs_are_known, kf_stream *probe_puzzles) {
    const kf_builds *builds = m->timer.builds;
    probes all[KF_MAX_BUILDS];
    kf_timer_clear(&m->timer);
    m->timer.in_order = true;
    kf_plan_settling(m);
    for (int stream = 0; stream < m->workload->count; stream++) {
        plan_costs(m, stream);
    }
    for (int who = 0; who < builds->count; who++) {
        all[who] = (probes){NO_SERIES, NO_SERIES, NO_SERIES};
        if (costs_are_known) {
            plan_second_sight(m, who, probe_puzzles, &all[who]);
        }
    }
    if (costs_are_known && builds->count > 1) {
        plan_warm_ups(m, all);
    }
    kf_timer_run(&m->timer);
    bool changed = false;
    for (int who = 0; who < builds->count; who++) {
        if (!builds->items[who].verdict) {
            changed |= learn(m, who, all[who]);
        }
    }
    return kf_settle_longer(m) || changed;
}

void kf_run_pilot(kf_measurement *m) {
    kf_stream probe_puzzles = kf_probe_stream();
    run_set(m, false, &probe_puzzles);
    for (int sets = 1; sets < MOST_SETS && run_set(m, true, &probe_puzzles); sets++) {
    }
    kf_timer_clear(&m->timer);
    kf_close_stream(&probe_puzzles);
}
