#include "cli/tools/cover.h"

#include "base/table.h"
#include "fuzz/campaign.h"
#include "fuzz/coverage.h"
#include "plugin/places.h"
#include "plugin/plugin.h"
#include "plugin/select.h"

#include <math.h>
#include <stdlib.h>

static void add_row(kf_table *table, const kf_campaign *campaign, int index) {
    const kf_build *build = &campaign->builds.items[index];
    kf_coverage coverage = kf_coverage_of(build, index, campaign->profiles.text);
    if (coverage.why_none[0]) {
        kf_die("no coverage is to be had for %s: %s", build->label, coverage.why_none);
    }
    kf_text missed = {0};
    for (int i = 0; i < coverage.missed_count; i++) {
        const kf_missed_branch *branch = &coverage.missed[i];
        kf_add_to_list(&missed, kf_format("%s:%d", branch->file, branch->line).text);
    }
    kf_cell(table, "%s", build->label);
    kf_cell(table, "%d of %d", coverage.taken, coverage.branches);
    kf_cell(table, "%s", coverage.missed_count ? missed.text : "none");
    free(coverage.missed);
}

int kf_cover(uint64_t puzzles) {
    kf_builds builds = kf_select(NULL, NULL, 0);
    kf_make_plugins(&builds, KF_WANT_SANITISED | KF_WANT_TIMED);
    kf_campaign campaign = {.builds = builds,
                            .judge = {.timeout = 10},
                            .mode = KF_STRUCTURED,
                            .seed = 1,
                            .most_puzzles = puzzles,
                            .seconds = INFINITY,
                            .jobs = 1,
                            .profiles = kf_scratch_folder()};
    if (kf_campaign_next(&campaign) >= 0) {
        kf_note("a worker failed: run fuzz");
        return KF_EXIT_WRONG;
    }
    kf_table table = {.alignment = "lrl"};
    kf_cells(&table, "implementation|branches|branches never taken");
    for (int i = 0; i < builds.count; i++) {
        add_row(&table, &campaign, i);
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
