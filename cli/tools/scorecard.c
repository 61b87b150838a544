#include "cli/tools/scorecard.h"

#include "base/files.h"
#include "base/json.h"
#include "base/process.h"
#include "base/statistics.h"
#include "base/table.h"
#include "fuzz/campaign.h"
#include "fuzz/coverage.h"
#include "plugin/catalog.h"
#include "plugin/places.h"
#include "plugin/plugin.h"
#include "plugin/record.h"
#include "plugin/select.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WAYS = 3 };
static const struct {
    const char *name;
    kf_fuzz_mode mode;
} ways[WAYS] = {
    {"keyfit", KF_STRUCTURED},
    {"uniform", KF_UNIFORM},
    {"raw_bytes", KF_RAW_BYTES},
};

// One job, from an empty corpus. It is valid until the next call.
static const kf_fuzz_plan *plan_of(kf_fuzz_mode mode, uint64_t seed, uint64_t budget) {
    static kf_fuzz_plan plan = {.jobs = 1};
    plan.mode = mode;
    plan.seed = seed;
    plan.most_puzzles = budget;
    kf_plan_worst_puzzles(&plan, false);
    return &plan;
}

uint64_t kf_puzzles_to_catch(const kf_build *fault, kf_fuzz_mode mode, uint64_t seed,
                             uint64_t budget) {
    kf_build copy = *fault;
    kf_campaign campaign = {.build = &copy,
                            .plan = plan_of(mode, seed, budget),
                            .judge.timeout = 1,
                            .seconds = INFINITY};
    const kf_worker *failed = kf_campaign_run(&campaign);
    uint64_t caught_at = 0;
    if (failed) {
        const kf_failure *failure = &failed->pulse->seen.failure;
        if (failure->kind == KF_BREAKS_LAW ||
            (failure->kind == KF_CRASHES && !kf_is_in_call(failed->pulse->seen.beats))) {
            g_autofree char *what = g_strdup_printf("the run of %s failed outside its calls: %s",
                                                    copy.label, failure->detail);
            kf_die_of_worker(failed, what);
        }
        if (failure->kind == KF_HANGS && failed->starved) {
            kf_die("the machine is too busy to tell whether %s hangs", copy.label);
        }
        caught_at = MAX(kf_campaign_position(&campaign, failed), 1);
    }
    kf_campaign_end(&campaign);
    return caught_at;
}

// A process on each core takes runs from it, until none are left.
typedef struct {
    _Atomic int next;
    double puzzles[]; // by way, then fault, then seed; infinite for a miss
} run_queue;

static _Noreturn void take_runs(run_queue *queue, const kf_builds *faults, int seeds,
                                uint64_t budget, bool shows_progress) {
    int each_way = faults->count * seeds;
    int total = WAYS * each_way;
    for (int run = queue->next++; run < total; run = queue->next++) {
        if (shows_progress) {
            kf_progress((double)run / total, "run %d of %d", run + 1, total);
        }
        const kf_build *fault = &faults->items[run % each_way / seeds];
        uint64_t seed = (uint64_t)(run % seeds) + 1;
        uint64_t count = kf_puzzles_to_catch(fault, ways[run / each_way].mode, seed, budget);
        queue->puzzles[run] = count ? (double)count : INFINITY;
    }
    _exit(KF_EXIT_OK);
}

static void run_all(run_queue *queue, const kf_builds *faults, int seeds, uint64_t budget) {
    pid_t children[KF_MAX_JOBS];
    int cores = kf_min(kf_cores(), KF_MAX_JOBS);
    for (int core = 0; core < cores; core++) {
        children[core] = kf_fork(STDERR_FILENO);
        if (children[core] == 0) {
            take_runs(queue, faults, seeds, budget, core == 0);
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

static json_t *measure(const char *folder, int seeds, uint64_t budget) {
    kf_builds faults = kf_builds_in(folder);
    if (!faults.count) {
        kf_die("%s holds no .c file", folder);
    }
    kf_make_plugins(&faults, KF_WANT_SANITISED);
    int each_way = faults.count * seeds;
    kf_shared shared = kf_share(sizeof(run_queue) + (size_t)(WAYS * each_way) * sizeof(double));
    run_queue *queue = shared.memory;
    run_all(queue, &faults, seeds, budget);

    json_t *rows = json_array();
    for (int fault = 0; fault < faults.count; fault++) {
        g_autofree char *slip = g_utf8_make_valid(faults.items[fault].description, -1);
        json_t *row =
            json_pack("{s:s, s:s}", "name", faults.items[fault].name, "description", slip);
        for (int way = 0; way < WAYS; way++) {
            json_object_set_new(
                row, ways[way].name,
                json_of_runs(queue->puzzles + way * each_way + fault * seeds, seeds));
        }
        json_array_append_new(rows, row);
    }
    json_t *overall = json_pack("{s:s}", "name", "all faults");
    for (int way = 0; way < WAYS; way++) {
        json_object_set_new(overall, ways[way].name,
                            json_of_runs(queue->puzzles + way * each_way, each_way));
    }
    kf_unshare(&shared);
    free(faults.items);
    json_t *scorecard = kf_new_result("keyfit-scorecard");
    json_object_update_new(scorecard,
                           json_pack("{s:i, s:I, s:o, s:o}", "seeds", seeds, "budget",
                                     (json_int_t)budget, "overall", overall, "faults", rows));
    return scorecard;
}

static void print_origin(FILE *page) {
    kf_origin origin = kf_origin_of_this_run();
    fprintf(page, "CPU: %s. Commit: %s. Date: %s.\n\n", origin.cpu, origin.commit,
            origin.date.text);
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

static void print_scorecard(FILE *out, const json_t *scorecard, bool markdown) {
    const json_t *faults = json_object_get(scorecard, "faults");
    fprintf(
        out,
        "%zu faults, %.0f seeds each, from an empty corpus, with %s puzzles a run. For each way "
        "of fuzzing:\nthe share of runs that caught the fault, and the median puzzles to catch "
        "it (- if half missed).\n\n",
        json_array_size(faults), kf_number_at(scorecard, "seeds"),
        kf_commas((uint64_t)kf_number_at(scorecard, "budget")).text);
    kf_table table = {.alignment = "lrrrrrrrl"};
    kf_cells(&table, "fault|our fuzzer|median|most|uniform puzzles|median|raw bytes|median|slip");
    add_row(&table, json_object_get(scorecard, "overall"));
    for (size_t i = 0; i < json_array_size(faults); i++) {
        add_row(&table, json_array_get(faults, i));
    }
    kf_table_print(&table, out, markdown);
}

static void save_in_results(const json_t *scorecard) {
    g_autofree char *json = json_dumps(scorecard, 0);
    g_autofree char *line = g_strconcat(json, "\n", NULL);
    kf_write_or_die(kf_source_path("results/scorecard.json"), line);
    g_autofree char *markdown = NULL;
    size_t length = 0;
    FILE *page = open_memstream(&markdown, &length);
    fputs("# The fuzzer's scorecard\n\nWritten by `just scorecard`, with "
          "[scorecard.json](scorecard.json). "
          "The method is in [docs/fuzzing.md](../docs/fuzzing.md#the-scorecard).\n\n",
          page);
    print_origin(page);
    print_scorecard(page, scorecard, true);
    fclose(page);
    kf_write_or_die(kf_source_path("results/scorecard.md"), markdown);
}

int kf_scorecard(const char *folder, int seeds, uint64_t budget) {
    json_auto_t *scorecard =
        measure(folder ? folder : kf_source_path("fuzz/faults"), seeds, budget);
    print_scorecard(stdout, scorecard, false);
    if (!folder) {
        save_in_results(scorecard);
    }
    const json_t *ours = json_object_get(json_object_get(scorecard, "overall"), "keyfit");
    return kf_exit_status(kf_number_at(ours, "caught") < kf_number_at(ours, "runs"));
}

static void add_coverage(kf_table *table, const kf_build *build, const char *profiles) {
    kf_coverage coverage = kf_coverage_of(build, profiles);
    if (coverage.why_none[0]) {
        kf_die("no coverage is to be had for %s: %s", build->label, coverage.why_none);
    }
    g_autoptr(GString) missed = g_string_new(NULL);
    for (int i = 0; i < coverage.missed_count; i++) {
        const kf_missed_branch *branch = &coverage.missed[i];
        g_autofree char *place = g_strdup_printf("%s:%d", branch->file, branch->line);
        kf_list_item(missed, place);
    }
    kf_cell(table, "%s", build->label);
    kf_cell(table, "%d of %d", coverage.taken, coverage.branches);
    kf_cell(table, "%s", coverage.missed_count ? missed->str : "none");
    free(coverage.missed);
}

int kf_cover(uint64_t puzzles) {
    kf_builds builds = kf_select(NULL, NULL, 0);
    kf_make_plugins(&builds, KF_WANT_SANITISED);
    const kf_fuzz_plan *plan = plan_of(KF_STRUCTURED, 1, puzzles);
    kf_table table = {.alignment = "lrl"};
    kf_cells(&table, "implementation|branches|branches never taken");
    for (kf_build *build = builds.items; build < builds.items + builds.count; build++) {
        kf_campaign campaign = {.build = build,
                                .plan = plan,
                                .judge.timeout = 10,
                                .seconds = INFINITY,
                                .profiles = kf_scratch_folder()};
        if (kf_campaign_run(&campaign)) {
            kf_note("a worker failed: run fuzz");
            return KF_EXIT_WRONG;
        }
        kf_campaign_end(&campaign);
        add_coverage(&table, build, campaign.profiles);
    }
    printf("# Coverage of impl/ under the fuzzer\n\n"
           "Written by `just coverage`: %s of libFuzzer's puzzles, seed 1, from an empty corpus.\n"
           "Branches are counted [as `fuzz` counts them](../docs/fuzzing.md#what-was-covered). "
           "Files for\ninstruction sets that the CPU lacked are left out.\n\n",
           kf_commas(puzzles).text);
    print_origin(stdout);
    kf_table_print(&table, stdout, true);
    free(builds.items);
    return KF_EXIT_OK;
}
