#include "bench.h"

#include "provenance.h"
#include "report.h"
#include "tables.h"
#include "whole.h"

#include <stdlib.h>
#include <string.h>

static const double SECONDS_TO_CLIMB = 1;

// Over a usual run, this takes the baseline through a whole pool.
static const double SECONDS_A_SERIES = 0.04;

// One size's results, on their way to JSON.
typedef struct {
    const kf_session *session;
    const kf_measurement *m;
    int floor, baseline; // -1 if it is not timed
} results;

// Some of the workload's streams.
typedef struct {
    int streams[KF_FAMILIES], count;
} column;

static column all_streams(const kf_workload *workload) {
    column all = {0};
    for (; all.count < workload->count; all.count++) {
        all.streams[all.count] = all.count;
    }
    return all;
}

static kf_figure time_in(const results *r, int who, column of) {
    int series[KF_FAMILIES];
    for (int i = 0; i < of.count; i++) {
        series[i] = r->m->entries[who].series[of.streams[i]];
    }
    return kf_time_of(&r->m->timer, series, of.count);
}

static json_t *json_of_time(const results *r, kf_figure time, column floor_column) {
    kf_estimate ns = time.estimate;
    json_t *cell = json_pack("{s:f, s:f, s:f}", "ns", ns.value, "low", ns.low, "high", ns.high);
    if (r->floor >= 0) {
        double floor = time_in(r, r->floor, floor_column).estimate.value;
        json_object_set_new(cell, "over_floor", json_real(ns.value / floor));
    }
    if (time.disturbed) {
        json_object_set_new(cell, "disturbed", json_true());
    }
    return cell;
}

static json_t *json_of_column(const results *r, int who, column of) {
    kf_figure time = time_in(r, who, of);
    json_t *cell = json_of_time(r, time, of);
    if (r->baseline >= 0) {
        double baseline = time_in(r, r->baseline, of).estimate.value;
        json_object_set_new(cell, "speed_up", json_real(baseline / time.estimate.value));
    }
    return cell;
}

static void add_times(json_t *row, const results *r, int who) {
    const kf_workload *workload = r->m->workload;
    const kf_entry *entry = &r->m->entries[who];
    const kf_timer *timer = &r->m->timer;
    json_t *families = json_object();
    column searched = {0};
    for (int i = 0; i < workload->count; i++) {
        json_t *cell = json_of_column(r, who, (column){{i}, 1});
        int timed = kf_puzzles_timed(timer, entry->series[i]);
        json_object_set_new(cell, "puzzles", json_integer(kf_min(timed, workload->pool)));
        json_object_set_new(families, workload->streams[i].name, cell);
        if (kf_needs_a_search(workload->streams[i].name)) {
            searched.streams[searched.count++] = i;
        }
    }
    json_object_set_new(row, "families", families);
    json_object_set_new(row, "geomean", json_of_column(r, who, all_streams(workload)));
    if (searched.count == KF_SEARCHED_FAMILIES && workload->count > searched.count) {
        json_object_set_new(row, "searched", json_of_column(r, who, searched));
    }
    int slowest = kf_slowest_finalist(r->m, who);
    if (slowest >= 0) {
        const int *series = &entry->finalist_series[slowest];
        json_t *cell = json_of_time(r, kf_time_of(timer, series, 1), all_streams(workload));
        int copies = timer->series[*series].rounds * timer->series[*series].per_turn;
        json_object_set_new(cell, "puzzles", json_integer(kf_min(copies, workload->pool)));
        json_object_set_new(row, "worst", cell);
    }
}

static json_t *json_of_row(const results *r, int who) {
    const kf_build *build = &r->session->builds->items[who];
    const char *verdict = build->verdict ? "wrong" : build->is_floor ? "floor" : "right";
    json_t *row =
        json_pack("{s:o, s:o, s:s, s:s, s:o}", "name", kf_json_text(build->label), "description",
                  kf_json_text(build->description), "flags", kf_isa_of(build->name).flags,
                  "verdict", verdict, "build", kf_json_of_build(r->session, r->m, who));
    if (build->verdict) {
        json_object_set_new(row, "failure", kf_json_text(build->failure));
    } else {
        add_times(row, r, who);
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
    return first->ns != second->ns ? (first->ns < second->ns) - (first->ns > second->ns)
                                   : first->who - second->who;
}

static json_t *json_of_rows(const results *r, bool whole_processes) {
    const kf_builds *builds = r->session->builds;
    place ladder[KF_MAX_BUILDS];
    for (int who = 0; who < builds->count; who++) {
        bool timed = !builds->items[who].verdict;
        ladder[who] =
            (place){who, timed ? time_in(r, who, all_streams(r->m->workload)).estimate.value : 0};
    }
    qsort(ladder, (size_t)builds->count, sizeof *ladder, by_rank);
    json_t *rows = json_array();
    kf_batches batches = {.workload = r->m->workload};
    for (int i = 0; i < builds->count; i++) {
        json_t *row = json_of_row(r, ladder[i].who);
        if (whole_processes && ladder[i].ns > 0 && !kf_interrupted()) {
            kf_progress((double)i / builds->count, "timing whole processes with hyperfine");
            kf_wall_time time;
            int batch = kf_time_whole_process(&batches, &builds->items[ladder[i].who], ladder[i].ns,
                                              r->session->judge.timeout, &time);
            whole_processes = batch > 0;
            json_object_set_new(row, "process",
                                batch ? json_pack("{s:i, s:f, s:f}", "puzzles", batch, "seconds",
                                                  time.mean, "deviation", time.deviation)
                                      : json_null());
        }
        json_array_append_new(rows, row);
    }
    kf_progress_clear();
    return rows;
}

static json_t *json_of_size(const kf_session *session, const kf_measurement *m, bool brief) {
    results r = {session, m, -1, -1};
    const char *compiler = "";
    for (int who = session->builds->count - 1; who >= 0; who--) {
        const kf_build *build = &session->builds->items[who];
        compiler = build->is_floor && !build->wanted ? build->compiler.version : compiler;
        r.floor = build->is_floor && !build->verdict ? who : r.floor;
        if (!build->by_path && !build->verdict && strcmp(build->name, KF_BASELINE) == 0) {
            r.baseline = who;
        }
    }
    json_t *families = json_array();
    json_t *repeats = json_array();
    for (const kf_stream *s = m->workload->streams; s < m->workload->streams + m->workload->count;
         s++) {
        json_array_append_new(families, json_string(s->name));
        if (s->repeats) {
            json_array_append_new(repeats, json_string(s->name));
        }
    }
    json_t *result = kf_result_header("keyfit-bench", m);
    json_object_update_new(
        result, json_pack("{s:o, s:s, s:o, s:o, s:o}", "compiler", kf_json_text(compiler), "flags",
                          kf_flavour_flags(KF_TIMED), "families", families, "repeats", repeats,
                          "implementations", json_of_rows(&r, !brief)));
    return result;
}

int kf_bench(kf_bench_options *options) {
    if (options->report) {
        kf_claim_report_folder(options->report);
    }
    kf_build floor = kf_build_named("read_floor");
    kf_builds_add(&options->builds, &floor);
    kf_label_builds(&options->builds);
    kf_plan plan = {options->workload, options->timeout, .seconds_a_series = SECONDS_A_SERIES};
    if (!options->brief && !plan.workload.file && !plan.workload.family_count) {
        plan.climb = (kf_climb_options){
            .seconds = SECONDS_TO_CLIMB, .seed = 1, .most_known = KF_MOST_KNOWN_FINALISTS};
    }
    kf_session *session = kf_session_open(&options->builds, &plan);
    kf_session_run(session, options->processes);

    json_t *runs = json_array();
    for (int size = 0; size < session->size_count; size++) {
        json_t *result = json_of_size(session, &session->sizes[size], options->brief);
        json_array_append_new(runs, result);
        if (options->json) {
            kf_print_json_line(result, 5);
        } else {
            fputs(size ? "\n" : "", stdout);
            kf_print_bench(stdout, result, options->markdown);
        }
    }
    if (options->report) {
        fflush(stdout);
        kf_write_report(options->report, runs);
    }
    json_decref(runs);
    kf_session_close(session);
    return kf_exit_status(kf_any_failed(&options->builds));
}
