#include "bench/result/measured.h"

#include "bench/result/history.h"
#include "plugin/record.h"
#include "plugin/revision.h"

#include <math.h>
#include <string.h>

// Loading alone takes some tenths of a millisecond.
static const double NOTICEABLE_SETUP_NS = 3e6;

// The bins are 3% wide, and reach from a quarter of the usual time to four times it. The outermost
// two also take all that lies beyond them.
enum { MIDDLE_BIN = KF_MOST_BINS / 2, BINS_A_DOUBLING = MIDDLE_BIN / 2 };

// A bit for each of the workload's streams that lies in the scope.
static unsigned streams_in(const kf_timer *timer, int scope) {
    if (scope < timer->workload->count) {
        return 1U << scope;
    }
    if (scope == KF_OVERALL) {
        return kf_all_streams(timer->workload);
    }
    return scope == KF_SEARCHED ? kf_searched_streams(timer->workload) : 0;
}

// On the slowest of its finalists; NULL if it has none.
static const kf_timing *worst_timing(const kf_entry *entry) {
    int slowest = kf_slowest_finalist(entry);
    return slowest < 0 ? NULL : &entry->worst[slowest];
}

static kf_time time_in(const kf_timer *timer, int who, int scope) {
    const kf_entry *entry = &timer->entries[who];
    kf_figure figure = {0};
    if (scope == KF_WORST && worst_timing(entry)) {
        figure = kf_time_of(worst_timing(entry), 1);
    } else if (streams_in(timer, scope)) {
        figure = kf_time_of(entry->streams, streams_in(timer, scope));
    }
    return (kf_time){.ns = figure.estimate, .disturbed = figure.disturbed};
}

// A part of a file gives no verdict.
static kf_ratio judged(const kf_result *result, kf_figure figure) {
    kf_estimate e = figure.estimate;
    return (kf_ratio){.value = e.value,
                      .low = e.low,
                      .high = e.high,
                      .disturbed = figure.disturbed,
                      .verdict =
                          result->cut_short_at ? KF_UNSURE : kf_verdict_on(e, result->margin)};
}

// Each slice is set against the geometric mean of its own stream, so that families can be pooled.
static void count_slices(const GArray *slices, int counts[KF_MOST_BINS]) {
    double usual = 0;
    for (guint i = 0; i < slices->len; i++) {
        usual += log2(g_array_index(slices, double, i)) / slices->len;
    }
    for (guint i = 0; i < slices->len; i++) {
        double doublings = log2(g_array_index(slices, double, i)) - usual;
        double bin = round((double)BINS_A_DOUBLING * doublings);
        counts[MIDDLE_BIN + (int)fmin(fmax(bin, -MIDDLE_BIN), MIDDLE_BIN)]++;
    }
}

static kf_spread spread_of(const kf_timer *timer, int who) {
    int counts[KF_MOST_BINS] = {0};
    for (int stream = 0; stream < timer->workload->count; stream++) {
        count_slices(timer->entries[who].streams[stream].slices, counts);
    }
    int first = 0;
    int last = KF_MOST_BINS - 1;
    while (first < last && !counts[first]) {
        first++;
    }
    while (first < last && !counts[last]) {
        last--;
    }
    double step = exp2(1 / (double)BINS_A_DOUBLING);
    kf_spread spread = {
        .from = pow(step, first - MIDDLE_BIN), .step = step, .count = last - first + 1};
    memcpy(spread.slices, counts + first, (size_t)spread.count * sizeof *counts);
    return spread;
}

static void describe_build(kf_result *result, kf_row *row, const kf_build *build) {
    row->word = kf_keep_text(result, build->word);
    row->label = kf_keep_text(result, build->label);
    row->description = kf_keep_text(result, build->description);
    row->compiler = kf_keep_text(result, kf_compiler_shown(build));
    row->flags = kf_keep_text(result, kf_build_flags(build));
    row->isa_flags = kf_keep_text(result, build->isa.flags);
    row->commit = kf_keep_text(result, kf_build_commit(build));
    if (build->revision) {
        row->subject = kf_keep_text(result, kf_commit_subject(build));
    }
    if (build->verdict) {
        row->kind = KF_WRONG_ROW;
        row->failure = kf_keep_text(result, build->failure);
    } else if (build->is_floor && !result->is_comparison) {
        row->kind = KF_FLOOR_ROW;
    }
}

// All but its times, which must be there already.
static void describe_run(kf_result *result, const kf_timer *timer, int who) {
    const kf_entry *entry = &timer->entries[who];
    kf_row *row = &result->rows[who];
    const kf_plan *plan = &timer->plans[who];
    const kf_workload *workload = timer->workload;
    for (int family = 0; family < result->family_count; family++) {
        double calls = (double)timer->sets * plan->calls[family];
        row->times[family].met = (int)fmin(calls, workload->streams[family].timed.count);
        row->times[family].repeats =
            row->kind == KF_RIGHT_ROW && kf_runs_out(plan, workload, family);
        row->met += row->times[family].met;
    }
    row->setup_seconds = entry->setup_ns >= NOTICEABLE_SETUP_NS ? entry->setup_ns / 1e9 : 0;
    row->unsettled = plan->unsettled;
    row->runs = kf_keep_text(result, entry->picked);
    row->spread = spread_of(timer, who);
    int slowest = kf_slowest_finalist(entry);
    if (slowest >= 0) {
        row->worst_key = kf_bits_equal_to(&entry->finalists.puzzles[slowest].key, KF_BUMP);
        row->worst_lock = kf_bits_equal_to(&entry->finalists.puzzles[slowest].lock, KF_BUMP);
    }
    kf_place_in_history place = kf_find_in_history(timer->builds, who);
    row->order = place.order;
    if (place.order > 1) {
        row->over_previous = judged(
            result, kf_ratio_between(timer, who, place.previous, streams_in(timer, KF_OVERALL),
                                     kf_confidence_among(place.revisions - 1)));
    }
}

// With a row for each build, but no figures.
static kf_result *start_result(const kf_timer *timer, bool is_comparison, double margin) {
    const kf_workload *workload = timer->workload;
    kf_result *result = kf_result_new(is_comparison);
    kf_origin origin = kf_origin_of_this_run();
    result->date = kf_keep_text(result, origin.date.text);
    result->cpu = kf_keep_text(result, origin.cpu);
    result->commit = kf_keep_text(result, origin.commit);
    result->cores = kf_keep_text(result, timer->conditions->cores.kind);
    result->size = workload->lock_size;
    result->key_size = workload->key_size;
    result->pool = kf_is_file_workload(workload) ? workload->in_file : workload->pool;
    result->processes = timer->sets;
    result->latency = timer->conditions->latency;
    result->margin = margin;
    result->cut_short_at = workload->cut_short_at;
    for (int i = 0; i < workload->count; i++) {
        result->families[result->family_count++] = kf_keep_text(result, workload->streams[i].name);
    }
    for (int who = 0; who < timer->builds->count; who++) {
        describe_build(result, kf_add_row(result), &timer->builds->items[who]);
    }
    return result;
}

static void set_standings(kf_result *result, const kf_timer *timer) {
    kf_row_list rivals = kf_rows_in(result, KF_RIVALS);
    if (!rivals.count) {
        return;
    }
    int fastest = (int)(rivals.at[0] - result->rows);
    unsigned all = streams_in(timer, KF_OVERALL);
    unsigned searched = streams_in(timer, KF_SEARCHED);
    result->rows[fastest].first = true;
    for (int place = 1; place < rivals.count; place++) {
        int who = (int)(rivals.at[place] - result->rows);
        kf_row *row = &result->rows[who];
        double confidence = kf_confidence_among_pairs(rivals.count);
        kf_figure overall = kf_ratio_between(timer, who, fastest, all, confidence);
        row->over_fastest = judged(result, overall);
        row->first = kf_verdict_on(overall.estimate, result->margin) != KF_SLOWER;
        if (searched) {
            row->searched_over_fastest =
                judged(result, kf_ratio_between(timer, who, fastest, searched, confidence));
        }
    }
}

// If the build is kf_opens, and the file that it picks is timed too, built in the same way: that
// one's label.
static const char *twin_of(const kf_result *result, const kf_timer *timer, int who) {
    const kf_row *row = &result->rows[who];
    if (timer->builds->items[who].by_path || !g_str_has_prefix(row->word, "kf_opens")) {
        return "";
    }
    g_autofree char *word = g_strconcat(row->runs, row->word + strlen("kf_opens"), NULL);
    for (int other = 0; other < result->count; other++) {
        if (kf_is_timed(timer, other) && strcmp(result->rows[other].word, word) == 0) {
            return result->rows[other].label;
        }
    }
    return "";
}

int kf_floor_of(const kf_timer *timer) {
    for (int who = 0; who < timer->builds->count; who++) {
        if (timer->builds->items[who].is_floor && kf_is_timed(timer, who)) {
            return who;
        }
    }
    return -1;
}

// naive_padding; or else the slowest of several rivals; or -1.
static int choose_baseline(kf_result *result, const kf_timer *timer) {
    for (int who = 0; who < result->count; who++) {
        const kf_build *build = &timer->builds->items[who];
        if (kf_is_timed(timer, who) && !build->by_path &&
            strcmp(build->name, "naive_padding") == 0) {
            result->is_usual_baseline = true;
            return who;
        }
    }
    kf_row_list rivals = kf_rows_in(result, KF_RIVALS);
    return rivals.count > 1 ? (int)(rivals.at[rivals.count - 1] - result->rows) : -1;
}

// A speed-up is a paired ratio, as a lead is, so that the two agree.
static void set_speed_ups(kf_result *result, const kf_timer *timer, int baseline) {
    result->baseline = result->rows[baseline].label;
    for (int who = 0; who < result->count; who++) {
        for (int scope = 0; scope < KF_SCOPES; scope++) {
            unsigned streams = streams_in(timer, scope);
            if (streams && kf_is_timed(timer, who)) {
                result->rows[who].times[scope].speed_up =
                    kf_ratio_between(timer, baseline, who, streams, KF_CONFIDENCE).estimate.value;
            }
        }
    }
}

// The floor has no worst puzzle, since it costs the same on all.
static void set_over_floor(kf_result *result, const kf_row *floor) {
    for (kf_row *row = result->rows; row < result->rows + result->count; row++) {
        for (int scope = 0; scope < KF_SCOPES; scope++) {
            if (kf_ns(row, scope) > 0) {
                row->times[scope].over_floor =
                    kf_ns(row, scope) / kf_ns(floor, scope == KF_WORST ? KF_OVERALL : scope);
            }
        }
    }
}

kf_result *kf_result_of_bench(const kf_timer *timer) {
    kf_result *result = start_result(timer, false, KF_USUAL_MARGIN);
    result->flags = kf_flavour_flags(KF_TIMED);
    for (int who = 0; who < result->count; who++) {
        kf_row *row = &result->rows[who];
        if (timer->builds->items[who].is_floor && !timer->builds->items[who].wanted) {
            result->compiler = row->compiler;
        }
        if (kf_is_timed(timer, who)) {
            for (int scope = 0; scope < KF_SCOPES; scope++) {
                row->times[scope] = time_in(timer, who, scope);
            }
            describe_run(result, timer, who);
            row->same_as = twin_of(result, timer, who);
        }
    }
    set_standings(result, timer);
    int baseline = choose_baseline(result, timer);
    if (baseline >= 0) {
        set_speed_ups(result, timer, baseline);
    }
    if (kf_floor_of(timer) >= 0) {
        set_over_floor(result, &result->rows[kf_floor_of(timer)]);
    }
    return result;
}

// Each side is on the puzzle that is slowest for it. That is repeated, which flatters a side that
// remembers it, so there is no verdict.
static kf_ratio worst_against_a(const kf_result *result, const kf_timer *timer, int who) {
    const kf_timing *of_a = worst_timing(&timer->entries[0]);
    const kf_timing *of_b = worst_timing(&timer->entries[who]);
    if (!of_a || !of_b) {
        return (kf_ratio){0};
    }
    kf_ratio ratio = judged(result, kf_ratio_of(of_b, of_a, 1, result->confidence));
    ratio.verdict = KF_UNSURE;
    return ratio;
}

kf_result *kf_result_of_comparison(const kf_timer *timer, double margin) {
    kf_result *result = start_result(timer, true, margin);
    result->confidence = kf_confidence_among(result->count - 1);
    for (int scope = 0; scope < KF_SCOPES; scope++) {
        double a_ns = time_in(timer, 0, scope).ns.value;
        result->rows[0].times[scope].ns.value = a_ns;
        for (int who = 1; who < result->count && a_ns > 0; who++) {
            kf_ratio ratio =
                scope == KF_WORST
                    ? worst_against_a(result, timer, who)
                    : judged(result, kf_against_a(timer, who, streams_in(timer, scope)));
            result->rows[who].times[scope] = kf_time_against_a(a_ns, ratio);
        }
    }
    for (int who = 0; who < result->count; who++) {
        describe_run(result, timer, who);
    }
    set_standings(result, timer);
    return result;
}
