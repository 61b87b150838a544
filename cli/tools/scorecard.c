#include "cli/tools/scorecard.h"

#include "base/encoding.h"
#include "base/json.h"
#include "base/process.h"
#include "base/statistics.h"
#include "base/table.h"
#include "fuzz/campaign.h"
#include "plugin/catalog.h"
#include "plugin/plugin.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { WAYS = 3 };
static const struct {
    const char *name, *title;
    kf_fuzz_mode mode;
} ways[WAYS] = {
    {"keyfit", "our fuzzer", KF_STRUCTURED},
    {"uniform", "uniform puzzles", KF_UNIFORM},
    {"raw_bytes", "raw bytes", KF_RAW_BYTES},
};

uint64_t kf_puzzles_to_catch(const kf_build *fault, kf_fuzz_mode mode, uint64_t seed,
                             uint64_t budget) {
    static kf_fuzz_plan plan = {.jobs = 1};
    plan.mode = mode;
    plan.seed = seed;
    plan.most_puzzles = budget;
    kf_plan_worst_puzzles(&plan, false);
    kf_build copy = *fault;
    kf_campaign campaign = {&copy, &plan, {.timeout = 1}, .seconds = INFINITY};
    const kf_worker *failed = kf_campaign_run(&campaign);
    uint64_t caught_at = 0;
    if (failed) {
        const kf_failure *failure = &failed->pulse->seen.failure;
        if (failure->kind == KF_BREAKS_LAW ||
            (failure->kind == KF_CRASHES && !kf_is_in_call(failed->pulse->seen.beats))) {
            kf_die_of_worker(failed, kf_format("the run of %s failed outside its calls: %s",
                                               copy.label, failure->detail)
                                         .text);
        }
        if (failure->kind == KF_HANGS && failed->starved) {
            kf_die("the machine is too busy to tell whether %s hangs", copy.label);
        }
        caught_at = MAX(kf_campaign_position(&campaign, failed), 1);
    }
    kf_campaign_end(&campaign);
    return caught_at;
}

typedef struct {
    _Atomic int next;
    double puzzles[]; // by way, fault and seed; infinite for a miss
} runs;

static void run_all(runs *all, const kf_builds *faults, int seeds, uint64_t budget) {
    int total = WAYS * faults->count * seeds;
    pid_t children[KF_MAX_JOBS];
    int cores = kf_min(kf_cores(), KF_MAX_JOBS);
    for (int core = 0; core < cores; core++) {
        children[core] = kf_fork(STDERR_FILENO);
        for (int run = 0; children[core] == 0;) {
            run = all->next++;
            if (run >= total) {
                _exit(KF_EXIT_OK);
            }
            if (core == 0) {
                kf_progress((double)run / total, "run %d of %d", run + 1, total);
            }
            uint64_t count = kf_puzzles_to_catch(&faults->items[run / seeds % faults->count],
                                                 ways[run / seeds / faults->count].mode,
                                                 (uint64_t)(run % seeds) + 1, budget);
            all->puzzles[run] = count ? (double)count : INFINITY;
        }
    }
    for (int core = 0; core < cores; core++) {
        if (kf_wait(children[core]) != 0) {
            kf_die("the scorecard could not be finished");
        }
    }
}

static json_t *json_of_count(double count) {
    return isfinite(count) ? json_integer(llround(count)) : json_null();
}

// A miss counts as infinite, so the median is null when half are misses.
static json_t *json_of_runs(double *puzzles, int count) {
    int caught = 0;
    for (int i = 0; i < count; i++) {
        caught += isfinite(puzzles[i]) != 0;
    }
    double median = kf_median(puzzles, count);
    return json_pack("{s:i, s:i, s:o, s:o}", "caught", caught, "runs", count, "median",
                     json_of_count(median), "most", json_of_count(puzzles[count - 1]));
}

json_t *kf_scorecard(const char *folder, int seeds, uint64_t budget) {
    kf_builds faults = kf_builds_in(folder);
    if (!faults.count) {
        kf_die("%s holds no .c file", folder);
    }
    kf_make_plugins(&faults, KF_WANT_SANITISED);
    int each_way = faults.count * seeds;
    kf_shared shared = kf_share(sizeof(runs) + (size_t)(WAYS * each_way) * sizeof(double));
    runs *all = shared.memory;
    run_all(all, &faults, seeds, budget);

    json_t *rows = json_array();
    for (int fault = 0; fault < faults.count; fault++) {
        json_t *row = json_pack("{s:s, s:s}", "name", faults.items[fault].name, "description",
                                kf_as_utf8(faults.items[fault].description).text);
        for (int way = 0; way < WAYS; way++) {
            json_object_set_new(row, ways[way].name,
                                json_of_runs(all->puzzles + way * each_way + fault * seeds, seeds));
        }
        json_array_append_new(rows, row);
    }
    json_t *overall = json_pack("{s:s}", "name", "all faults");
    for (int way = 0; way < WAYS; way++) {
        json_object_set_new(overall, ways[way].name,
                            json_of_runs(all->puzzles + way * each_way, each_way));
    }
    kf_unshare(&shared);
    free(faults.items);
    return json_pack("{s:s, s:i, s:i, s:I, s:o, s:o}", "format", "keyfit-scorecard", "version", 1,
                     "seeds", seeds, "budget", (json_int_t)budget, "overall", overall, "faults",
                     rows);
}

static void add_count(kf_table *table, const json_t *way, const char *name) {
    uint64_t count = (uint64_t)kf_number_at(way, name);
    kf_cell(table, "%s", count ? kf_commas(count).text : "-");
}

static void add_row(kf_table *table, const json_t *row) {
    kf_cell(table, "%s", kf_string_at(row, "name"));
    for (int i = 0; i < WAYS; i++) {
        const json_t *way = json_object_get(row, ways[i].name);
        kf_cell(table, "%.0f%%",
                floor(100 * kf_number_at(way, "caught") / kf_number_at(way, "runs")));
        add_count(table, way, "median");
        if (i == 0) {
            add_count(table, way, "most");
        }
    }
    kf_cell(table, "%s", kf_string_at(row, "description"));
}

void kf_print_scorecard(FILE *out, const json_t *scorecard, bool markdown) {
    const json_t *faults = json_object_get(scorecard, "faults");
    fprintf(
        out,
        "%zu faults, %.0f seeds each, from an empty corpus, with %s puzzles a run. For each way "
        "of fuzzing:\nthe share of runs that caught the fault, and the median puzzles to catch "
        "it (- if half missed).\n\n",
        json_array_size(faults), kf_number_at(scorecard, "seeds"),
        kf_commas((uint64_t)kf_number_at(scorecard, "budget")).text);
    kf_table table = {.alignment = "lrrrrrrrl"};
    kf_cells(&table, kf_format("fault|%s|median|most|%s|median|%s|median|slip", ways[0].title,
                               ways[1].title, ways[2].title)
                         .text);
    add_row(&table, json_object_get(scorecard, "overall"));
    for (size_t i = 0; i < json_array_size(faults); i++) {
        add_row(&table, json_array_get(faults, i));
    }
    kf_table_print(&table, out, markdown);
}
