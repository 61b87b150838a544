#include "cli/tools/cover.h"

#include "base/table.h"
#include "fuzz/campaign.h"
#include "fuzz/coverage.h"
#include "plugin/places.h"
#include "plugin/plugin.h"
#include "plugin/select.h"

#include <math.h>
#include <stdlib.h>

static void add_row(kf_table *table, const kf_build *build, const char *profiles) {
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
    static kf_fuzz_plan plan = {.mode = KF_STRUCTURED, .seed = 1, .jobs = 1};
    plan.most_puzzles = puzzles;
    kf_plan_worst_puzzles(&plan, false);
    kf_table table = {.alignment = "lrl"};
    kf_cells(&table, "implementation|branches|branches never taken");
    for (kf_build *build = builds.items; build < builds.items + builds.count; build++) {
        kf_campaign campaign = {.build = build,
                                .plan = &plan,
                                .judge.timeout = 10,
                                .seconds = INFINITY,
                                .profiles = kf_scratch_folder()};
        if (kf_campaign_run(&campaign)) {
            kf_note("a worker failed: run fuzz");
            return KF_EXIT_WRONG;
        }
        kf_campaign_end(&campaign);
        add_row(&table, build, campaign.profiles);
    }
    printf("# Coverage of impl/ under the fuzzer\n\n"
           "Written by `just coverage`: %s of libFuzzer's puzzles, seed 1, from an empty corpus.\n"
           "Branches are counted [as `fuzz` counts them](../docs/fuzzing.md#what-was-covered). "
           "Files for\ninstruction sets that the CPU lacked are left out.\n\n",
           kf_commas(puzzles).text);
    kf_table_print(&table, stdout, true);
    free(builds.items);
    return KF_EXIT_OK;
}
