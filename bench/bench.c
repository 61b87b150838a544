#include "bench/bench.h"

#include "bench/details.h"
#include "bench/hand_over.h"
#include "bench/ratio.h"
#include "bench/reports/csv.h"
#include "bench/reports/provenance.h"
#include "bench/reports/report.h"
#include "bench/reports/summary.h"
#include "bench/reports/tables.h"
#include "bench/timer/witness.h"
#include "plugin/select.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SECONDS_TO_CLIMB = 0.15;

// One size's results, on their way to JSON.
typedef struct {
    const kf_timer *timer;
    int floor, baseline; // -1 if it is not timed
    int fastest;         // of the rivals; -1 if there are none
    int rivals;
} results;

// `streams` has a bit for each of the workload's streams that counts.
static kf_figure time_in(const results *r, int who, unsigned streams) {
    return kf_time_of(r->timer->entries[who].streams, streams);
}

static json_t *json_of_time(const results *r, kf_figure time, unsigned floor_streams) {
    kf_estimate ns = time.estimate;
    json_t *cell = json_pack("{s:f, s:f, s:f}", "ns", ns.value, "low", ns.low, "high", ns.high);
    if (r->floor >= 0) {
        double floor = time_in(r, r->floor, floor_streams).estimate.value;
        json_object_set_new(cell, "over_floor", json_real(ns.value / floor));
    }
    if (time.disturbed) {
        json_object_set_new(cell, "disturbed", json_true());
    }
    return cell;
}

static json_t *json_of_column(const results *r, int who, unsigned streams) {
    kf_figure time = time_in(r, who, streams);
    json_t *cell = json_of_time(r, time, streams);
    if (r->baseline >= 0) {
        double baseline = time_in(r, r->baseline, streams).estimate.value;
        json_object_set_new(cell, "speed_up", json_real(baseline / time.estimate.value));
    }
    return cell;
}

static void add_times(json_t *row, const results *r, int who) {
    const kf_workload *workload = r->timer->workload;
    int pool = kf_pool_shown(r->timer->workload);
    json_t *families = json_object();
    for (int i = 0; i < workload->count; i++) {
        json_t *cell = json_of_column(r, who, 1U << i);
        int met = kf_puzzles_met(r->timer, who, i);
        json_object_update_new(cell,
                               json_pack("{s:i, s:i}", "puzzles", kf_min(met, pool), "met", met));
        json_object_set_new(families, workload->streams[i].name, cell);
    }
    json_object_set_new(row, "families", families);
    json_object_set_new(row, "geomean", json_of_column(r, who, kf_all_streams(r->timer->workload)));
    unsigned searched = kf_searched_streams(workload);
    if (searched) {
        json_object_set_new(row, "searched", json_of_column(r, who, searched));
    }
    int slowest = kf_slowest_finalist(&r->timer->entries[who]);
    if (slowest >= 0) {
        kf_figure worst = kf_time_of(&r->timer->entries[who].worst[slowest], 1);
        json_t *cell = json_of_time(r, worst, kf_all_streams(workload));
        json_object_set_new(cell, "puzzles", json_integer(1));
        json_object_set_new(row, "worst", cell);
    }
}

// If the build is kf_opens, and the file that it picks is timed too, built in the same way: that
// build. Else NULL.
static const kf_build *same_as(const kf_timer *timer, int who) {
    const kf_builds *builds = timer->builds;
    const kf_build *build = &builds->items[who];
    if (build->verdict || build->by_path || !kf_starts_with(build->word.text, "kf_opens")) {
        return NULL;
    }
    kf_text word =
        kf_format("%s%s", timer->entries[who].picked, build->word.text + strlen("kf_opens"));
    for (int other = 0; other < builds->count; other++) {
        if (!builds->items[other].verdict &&
            strcmp(builds->items[other].word.text, word.text) == 0) {
            return &builds->items[other];
        }
    }
    return NULL;
}

// Does it take part in the race for first place?
static bool is_rival(const kf_timer *timer, int who) {
    const kf_build *build = &timer->builds->items[who];
    return !build->verdict && !build->is_floor && !same_as(timer, who);
}

static void find_fastest(results *r) {
    double least = INFINITY;
    for (int who = 0; who < r->timer->builds->count; who++) {
        if (is_rival(r->timer, who)) {
            double ns = time_in(r, who, kf_all_streams(r->timer->workload)).estimate.value;
            r->rivals++;
            if (ns < least) {
                least = ns;
                r->fastest = who;
            }
        }
    }
}

static json_t *json_over_fastest(const results *r, int who, unsigned streams) {
    kf_figure ratio =
        kf_ratio_between(r->timer, who, r->fastest, streams, kf_confidence_among_pairs(r->rivals));
    return kf_json_of_ratio(r->timer, ratio, KF_USUAL_MARGIN);
}

static void add_standing(json_t *row, const results *r, int who) {
    bool is_first = true;
    if (who != r->fastest) {
        json_t *ratio = json_over_fastest(r, who, kf_all_streams(r->timer->workload));
        is_first = !kf_has_verdict(ratio, "slower");
        json_object_set_new(row, "over_fastest", ratio);
        unsigned searched = kf_searched_streams(r->timer->workload);
        if (searched) {
            json_object_set_new(row, "searched_over_fastest", json_over_fastest(r, who, searched));
        }
    }
    json_object_set_new(json_object_get(row, "build"), "first", json_boolean(is_first));
}

static json_t *json_of_row(const results *r, int who) {
    const kf_build *build = &r->timer->builds->items[who];
    const char *verdict = build->is_floor ? "floor" : "right";
    if (build->verdict) {
        verdict = "wrong";
    }
    json_t *row =
        json_pack("{s:o, s:o, s:s, s:s, s:o}", "name", kf_json_text(build->label), "description",
                  kf_json_text(build->description), "flags", build->isa.flags, "verdict", verdict,
                  "build", kf_json_of_build(r->timer, who));
    if (build->verdict) {
        json_object_set_new(row, "failure", kf_json_text(build->failure));
    } else {
        add_times(row, r, who);
        kf_add_details(json_object_get(row, "build"), r->timer, who, KF_USUAL_MARGIN);
    }
    const kf_build *twin = same_as(r->timer, who);
    if (twin) {
        json_object_set_new(row, "same_as", kf_json_text(twin->label));
    }
    if (is_rival(r->timer, who)) {
        add_standing(row, r, who);
    }
    return row;
}

typedef struct {
    int who;
    double ns; // 0 if it is wrong
} place;

// Slowest first, which reads as a ladder; the wrong ones last.
static int by_rank(const void *a, const void *b) {
    const place *first = a;
    const place *second = b;
    if (first->ns != second->ns) {
        return first->ns < second->ns ? 1 : -1;
    }
    return first->who - second->who;
}

static json_t *json_of_process(kf_whole_time whole) {
    return json_pack("{s:i, s:f, s:f, s:f, s:f}", "puzzles", whole.puzzles, "seconds",
                     whole.time.mean, "deviation", whole.time.deviation, "floor_seconds",
                     whole.floor.mean, "floor_deviation", whole.floor.deviation);
}

static json_t *json_of_rows(const results *r, bool whole_processes) {
    const kf_builds *builds = r->timer->builds;
    place ladder[KF_MAX_BUILDS];
    for (int who = 0; who < builds->count; who++) {
        bool timed = !builds->items[who].verdict;
        ladder[who] = (place){
            who, timed ? time_in(r, who, kf_all_streams(r->timer->workload)).estimate.value : 0};
    }
    qsort(ladder, (size_t)builds->count, sizeof *ladder, by_rank);
    kf_whole_time whole[KF_MAX_BUILDS];
    bool witnessed = false;
    if (whole_processes && r->floor >= 0) {
        kf_progress(1, "timing whole processes with hyperfine");
        witnessed = kf_time_whole_processes(r->timer, r->floor, whole);
        kf_progress_clear();
    }
    json_t *rows = json_array();
    for (const place *p = ladder; p < ladder + builds->count; p++) {
        json_t *row = json_of_row(r, p->who);
        if (whole_processes && p->ns > 0) {
            json_object_set_new(row, "process",
                                witnessed ? json_of_process(whole[p->who]) : json_null());
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

static bool repeats_for_any(const kf_timer *timer, int stream) {
    for (int who = 0; who < timer->builds->count; who++) {
        const kf_build *build = &timer->builds->items[who];
        if (!build->verdict && !build->is_floor && kf_runs_out(timer, who, stream)) {
            return true;
        }
    }
    return false;
}

static json_t *json_of_size(const kf_timer *timer, bool brief) {
    results r = {timer, .floor = -1, .baseline = -1, .fastest = -1};
    const char *compiler = "";
    for (int who = timer->builds->count - 1; who >= 0; who--) {
        const kf_build *build = &timer->builds->items[who];
        if (build->is_floor && !build->wanted) {
            compiler = build->compiler.version;
        }
        if (build->is_floor && !build->verdict) {
            r.floor = who;
        }
        if (!build->by_path && !build->verdict && strcmp(build->name, KF_BASELINE) == 0) {
            r.baseline = who;
        }
    }
    find_fastest(&r);
    json_t *families = json_array();
    json_t *repeats = json_array();
    for (int i = 0; i < timer->workload->count; i++) {
        json_array_append_new(families, json_string(timer->workload->streams[i].name));
        if (repeats_for_any(timer, i)) {
            json_array_append_new(repeats, json_string(timer->workload->streams[i].name));
        }
    }
    json_t *result = kf_result_header("keyfit-bench", timer);
    json_object_update_new(result,
                           json_pack("{s:f, s:o, s:s, s:o, s:o, s:o}", "margin", KF_USUAL_MARGIN,
                                     "compiler", kf_json_text(compiler), "flags",
                                     kf_flavour_flags(KF_TIMED), "families", families, "repeats",
                                     repeats, "implementations", json_of_rows(&r, !brief)));
    return result;
}

static void print_size(const kf_bench_options *options, const json_t *result, bool is_first) {
    if (options->output.json) {
        kf_print_json_line(result, 5);
    } else if (!options->output.csv) {
        kf_document document = {stdout, options->output.markdown ? KF_MARKDOWN : KF_PLAIN};
        fputs(is_first ? "" : "\n", stdout);
        if (options->full || options->output.markdown) {
            kf_print_all_tables(document, result);
        } else {
            kf_print_overview(document, result);
        }
    }
}

static void time_and_report(kf_session *session, const kf_bench_options *options) {
    json_t *runs = json_array();
    for (int size = 0; size < session->count; size++) {
        kf_timer *timer = kf_timer_open(session, size, INFINITY);
        kf_measure(timer, options->processes);
        json_t *result = json_of_size(timer, options->brief);
        kf_timer_close(timer);
        json_array_append_new(runs, result);
        print_size(options, result, size == 0);
    }
    if (options->output.csv) {
        kf_print_csv(stdout, runs);
    }
    if (options->output.report) {
        kf_write_report(options->output.report, "bench", runs);
    }
    json_decref(runs);
}

int kf_bench(kf_bench_options *options) {
    if (options->output.report) {
        kf_claim_report_folder(options->output.report, "bench");
    }
    bool hands_over = options->library_flags.count > 0;
    kf_plan plan = {options->workload, options->timeout, .latency = options->latency};
    if (!hands_over) {
        kf_note_library_variables();
        kf_build floor = kf_build_named("read_floor");
        kf_builds_add(&options->builds, &floor);
        kf_label_builds(&options->builds);
    }
    if (!hands_over && options->seeks_worst) {
        plan.climb = (kf_climb_options){
            .seconds = SECONDS_TO_CLIMB, .seed = 1, .most_known = KF_MOST_KNOWN_FINALISTS};
    }
    kf_session *session = kf_session_open(&options->builds, &plan);
    if (hands_over) {
        kf_hand_over(session, &options->library_flags);
    } else {
        time_and_report(session, options);
    }
    kf_session_close(session);
    return kf_exit_status(kf_any_blamed(&options->builds));
}
