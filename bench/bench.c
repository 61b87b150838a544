#include "bench.h"

#include "encoding.h"
#include "machine.h"
#include "measure.h"
#include "tables.h"
#include "whole.h"

#include <math.h>
#include <stdlib.h>

static const double SECONDS_TO_CLIMB = 1;

static void add_ratio(json_t *cell, const char *name, const kf_tally *ratio) {
    if (ratio->count) {
        json_object_set_new(cell, name, json_real(kf_estimate_of(ratio).value));
    }
}

static json_t *json_of_cell(const kf_cell_tally *tally) {
    kf_estimate time = kf_estimate_of(&tally->nanoseconds);
    json_t *cell =
        json_pack("{s:f, s:f, s:f}", "ns", time.value, "low", time.low, "high", time.high);
    add_ratio(cell, "speed_up", &tally->speed_up);
    add_ratio(cell, "over_floor", &tally->over_floor);
    if (tally->puzzles) {
        json_object_set_new(cell, "puzzles", json_integer(tally->puzzles));
    }
    return cell;
}

static void add_times(json_t *entry, const kf_measurement *m, const kf_row *row) {
    json_t *families = json_object();
    for (int pool = 0; pool < m->pool_count; pool++) {
        json_object_set_new(families, m->pools[pool].name, json_of_cell(&row->pools[pool]));
    }
    json_object_set_new(entry, "families", families);
    json_object_set_new(entry, "geomean", json_of_cell(&row->geomean));
    if (row->worst.puzzles) {
        json_object_set_new(entry, "worst", json_of_cell(&row->worst));
    }
}

static json_t *json_of_row(const kf_measurement *m, int who) {
    const kf_build *build = &m->builds.items[who];
    const kf_row *row = &m->rows[who];
    const char *verdict = build->verdict ? "wrong" : build->is_floor ? "floor" : "right";
    json_t *entry = json_pack("{s:s, s:s, s:s, s:s}", "name", kf_as_utf8(build->label).text,
                              "description", kf_as_utf8(build->description).text, "flags",
                              kf_isa_of(build->name).flags, "verdict", verdict);
    if (build->verdict) {
        json_object_set_new(entry, "failure", json_string(kf_as_utf8(build->failure).text));
    } else {
        add_times(entry, m, row);
    }
    return entry;
}

// Slowest first, which reads as a ladder; the wrong ones last.
static int by_rank(const void *a, const void *b, void *rows) {
    const kf_row *pair[] = {(kf_row *)rows + *(const int *)a, (kf_row *)rows + *(const int *)b};
    double time[2];
    for (int i = 0; i < 2; i++) {
        time[i] = !pair[i]->geomean.nanoseconds.count ? 0 : exp(pair[i]->geomean.nanoseconds.mean);
    }
    return time[0] != time[1] ? (time[0] < time[1]) - (time[0] > time[1])
                              : *(const int *)a - *(const int *)b;
}

static json_t *json_of_rows(const kf_measurement *m, const kf_bench_options *options) {
    int order[KF_MAX_BUILDS];
    for (int who = 0; who < m->builds.count; who++) {
        order[who] = who;
    }
    qsort_r(order, (size_t)m->builds.count, sizeof *order, by_rank, m->rows);
    json_t *rows = json_array();
    bool whole = !options->brief;
    for (int i = 0; i < m->builds.count; i++) {
        json_t *entry = json_of_row(m, order[i]);
        if (whole && !m->builds.items[order[i]].verdict && !kf_interrupted()) {
            kf_progress(0.9 + 0.1 * i / m->builds.count, "timing whole processes with hyperfine");
            kf_wall_time time;
            int batch = kf_time_whole_process(m, order[i], &options->pools, &time);
            whole = batch > 0;
            json_object_set_new(entry, "process",
                                whole ? json_pack("{s:i, s:f, s:f}", "puzzles", batch, "seconds",
                                                  time.mean, "deviation", time.deviation)
                                      : json_null());
        }
        json_array_append_new(rows, entry);
    }
    kf_progress_clear();
    return rows;
}

int kf_bench(const kf_bench_options *options) {
    static kf_measurement m;
    const kf_pool_choice *choice = &options->pools;
    bool headline = !choice->file && choice->family < 0;
    m = (kf_measurement){
        .processes = options->processes,
        .timeout = options->timeout,
        .climb = {choice->size, headline && !options->brief ? SECONDS_TO_CLIMB : 0,
                  options->timeout, 1},
    };
    m.builds = kf_select(options->only, NULL, 0);
    if (!options->only) {
        kf_build opens = kf_build_named("kf_opens");
        kf_builds_add(&m.builds, &opens);
    }
    m.pool_count = kf_make_pools(choice, m.pools);
    bool all_right = kf_measure(&m);

    json_t *result = kf_result_header("keyfit-bench", &m.builds);
    json_t *families = json_array();
    for (int pool = 0; pool < m.pool_count; pool++) {
        json_array_append_new(families, json_string(m.pools[pool].name));
    }
    json_object_update_new(result,
                           json_pack("{s:o, s:i, s:i, s:o, s:o}", "size",
                                     choice->file ? json_null() : json_integer(choice->size),
                                     "pool", m.pools[0].count, "processes", m.processes, "families",
                                     families, "implementations", json_of_rows(&m, options)));
    if (options->json) {
        json_dumpf(result, stdout, JSON_REAL_PRECISION(5));
        putchar('\n');
    } else {
        kf_print_bench(stdout, result, false);
    }
    json_decref(result);
    return kf_exit_status(!all_right);
}
