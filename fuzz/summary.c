#include "fuzz/summary.h"

#include "base/table.h"
#include "fuzz/coverage.h"
#include "fuzz/series.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FEWEST_TO_JUDGE 100
static const char TOO_FEW[] =
    "not judged: no failure, but under " G_STRINGIFY(FEWEST_TO_JUDGE) " puzzles";

enum { MOST_BRANCHES_SHOWN = 5 };

// The builds meet the same sweep and bulk stage, so their puzzles are not added up.
static void print_totals(const kf_outcome *outcomes, int count, uint64_t seed) {
    kf_tally most = {0};
    double seconds = 0;
    for (const kf_outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        most = outcome->tally.puzzles > most.puzzles ? outcome->tally : most;
        seconds += outcome->tally.seconds;
    }
    if (most.puzzles) {
        seconds = fmax(seconds, 0.001);
        printf("Tried %s puzzles in %.1f s (%s a second, seed %" PRIu64 "); %.0f%% opened.\n",
               kf_commas(most.puzzles).text, seconds,
               kf_commas((uint64_t)((double)most.puzzles / seconds)).text, seed,
               100.0 * (double)most.opened / (double)most.puzzles);
    }
    if (kf_interrupted()) {
        puts("Interrupted: these are the verdicts so far.");
    }
}

// Rounded down, so that 100% means every one.
static void add_share_of_placements(kf_table *table, uint64_t placements) {
    uint64_t hundredths = placements * 10000 / KF_PLACEMENTS;
    if (placements == 0 || placements == KF_PLACEMENTS) {
        kf_cell(table, "%d%%", (int)hundredths / 100);
    } else if (hundredths) {
        kf_cell(table, "%.2f%%", (double)hundredths / 100);
    } else {
        kf_cell(table, "<0.01%%");
    }
}

static const char *verdict_on(const kf_build *build, uint64_t fuzzed, kf_basis basis) {
    if (build->verdict) {
        return kf_verdict_words(build->verdict);
    }
    if (basis == KF_BY_NOTHING) {
        return "not judged: the reference is broken";
    }
    if (build->in_doubt) {
        return "not judged: interrupted in a call that may have failed";
    }
    if (kf_interrupted() && !fuzzed) {
        return "not judged: interrupted";
    }
    if (basis == KF_BY_REPLAY) {
        return "passes";
    }
    return fuzzed < FEWEST_TO_JUDGE ? TOO_FEW : "agrees";
}

// A build that was not fuzzed is shown with the stored puzzles that it met.
static void add_row(kf_table *table, const kf_build *build, const kf_outcome *outcome,
                    const kf_coverage *coverage, const char *verdict) {
    kf_tally tally = outcome->tally;
    if (!tally.puzzles) {
        tally.puzzles = tally.sanitised = outcome->replayed;
    }
    bool has_sanitizers = kf_is_source(build->language);
    kf_cell(table, "%s", build->label);
    kf_cell(table, "%s", kf_commas(tally.puzzles).text);
    kf_cell(table, "%s", kf_commas(has_sanitizers ? tally.sanitised : 0).text);
    add_share_of_placements(table, tally.placements);
    if (coverage->missed) {
        kf_cell(table, "%d of %d", coverage->taken, coverage->branches);
    } else {
        kf_cell(table, "-");
    }
    kf_cell(table, "%s%s", verdict,
            has_sanitizers ? "" : " (already compiled, so it has no sanitizers)");
}

static const char *what_was_missed(const kf_missed_branch *branch) {
    if (branch->never_true && branch->never_false) {
        return "never reached";
    }
    return branch->never_true ? "never true" : "never false";
}

// A line with several such conditions is shown once.
static void print_missed(const kf_build *build, const kf_coverage *coverage) {
    int left = coverage->branches - coverage->taken;
    printf("\nBranches of %s never taken in its sanitised puzzles:\n", build->label);
    kf_table table = {.alignment = "lll"};
    int shown = 0;
    for (int i = 0; i < coverage->missed_count; i++) {
        const kf_missed_branch *branch = &coverage->missed[i];
        bool is_same_line =
            i > 0 && branch->line == branch[-1].line && strcmp(branch->file, branch[-1].file) == 0;
        if (!is_same_line) {
            if (shown++ == MOST_BRANCHES_SHOWN) {
                break;
            }
            kf_cell(&table, "%s:%d", branch->file, branch->line);
            kf_cell(&table, "%s", what_was_missed(branch));
            kf_cell(&table, "%s", branch->text);
        }
        left -= branch->never_true + branch->never_false;
    }
    kf_table_print(&table, stdout, false);
    if (left) {
        printf("  and %d more\n", left);
    }
}

// Builds that lack coverage for one reason share a line.
static void print_why_none(const kf_builds *builds, kf_coverage *coverages, int first) {
    const char *reason = coverages[first].why_none;
    printf("\nNo coverage is to be had for %s", builds->items[first].label);
    for (int i = first + 1; i < builds->count; i++) {
        if (strcmp(coverages[i].why_none, reason) == 0) {
            printf(", %s", builds->items[i].label);
            coverages[i].why_none = "";
        }
    }
    printf(": %s.\n", reason);
}

void kf_print_summary(const kf_builds *builds, const kf_outcome *outcomes, kf_basis basis,
                      const kf_fuzz_plan *plan) {
    kf_coverage coverages[KF_MAX_BUILDS];
    g_autoptr(GString) too_few = g_string_new(NULL);
    kf_table table = {.alignment = "lrrrrl"};
    kf_cells(&table, "implementation|puzzles|sanitised|placements|branches|verdict");
    for (int i = 0; i < builds->count; i++) {
        const kf_build *build = &builds->items[i];
        uint64_t fuzzed = outcomes[i].tally.puzzles;
        const char *verdict = verdict_on(build, fuzzed, basis);
        if (verdict == TOO_FEW) {
            kf_list_item(too_few, build->label);
        }
        coverages[i] = fuzzed && !build->verdict && !build->in_doubt
                           ? kf_coverage_of(build, outcomes[i].profiles)
                           : (kf_coverage){.why_none = ""};
        add_row(&table, build, &outcomes[i], &coverages[i], verdict);
    }
    print_totals(outcomes, builds->count, plan->seed);
    putchar('\n');
    kf_table_print(&table, stdout, false);
    if (basis == KF_BY_FUZZING) {
        printf("\nsanitised: those of its puzzles that also ran under ASan and UBSan.\n"
               "placements: how many it met of all %s sizes, turns and slides of a key.\n",
               kf_commas(KF_PLACEMENTS).text);
    }
    for (int i = 0; i < builds->count; i++) {
        if (coverages[i].missed_count) {
            print_missed(&builds->items[i], &coverages[i]);
        } else if (coverages[i].why_none[0]) {
            print_why_none(builds, coverages, i);
        }
        free(coverages[i].missed);
    }
    if (too_few->len && !kf_interrupted()) {
        kf_note_undone("too few puzzles to judge %s: raise %s", too_few->str,
                       plan->most_puzzles == UINT64_MAX ? "--seconds" : "--runs");
    }
}
