#include "fuzz/summary.h"

#include "base/table.h"
#include "fuzz/coverage.h"
#include "fuzz/sweep.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_TO_JUDGE = 100, MOST_BRANCHES_SHOWN = 5 };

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
static kf_text share_of_placements(uint64_t placements) {
    uint64_t hundredths = placements * 10000 / KF_PLACEMENTS;
    if (placements == 0 || placements == KF_PLACEMENTS) {
        return kf_format("%d%%", (int)hundredths / 100);
    }
    return hundredths ? kf_format("%.2f%%", (double)hundredths / 100) : kf_format("<0.01%%");
}

// Why a build that has not failed gets no verdict; empty if it gets one.
static kf_text why_not_judged(const kf_build *build, kf_tally fuzzed, kf_basis basis) {
    if (basis == KF_BY_NOTHING) {
        return kf_format("the reference is broken");
    }
    if (build->in_doubt) {
        return kf_format("interrupted in a call that may have failed");
    }
    if (kf_interrupted() && !fuzzed.puzzles) {
        return kf_format("interrupted");
    }
    if (basis == KF_BY_FUZZING && fuzzed.puzzles < FEWEST_TO_JUDGE) {
        return kf_format("no failure, but under %d puzzles", FEWEST_TO_JUDGE);
    }
    return (kf_text){0};
}

static kf_text verdict_on(const kf_build *build, kf_tally fuzzed, kf_basis basis) {
    if (build->verdict) {
        return kf_format("%s", kf_verdict_words(build->verdict));
    }
    kf_text why = why_not_judged(build, fuzzed, basis);
    if (why.text[0]) {
        return kf_format("not judged: %s", why.text);
    }
    return kf_format("%s", basis == KF_BY_REPLAY ? "passes" : "agrees");
}

static void note_unjudged(const kf_builds *builds, const kf_outcome *outcomes, bool by_runs) {
    kf_text unjudged = {0};
    for (int i = 0; i < builds->count; i++) {
        const kf_build *build = &builds->items[i];
        if (!build->verdict && why_not_judged(build, outcomes[i].tally, KF_BY_FUZZING).text[0]) {
            kf_add_to_list(&unjudged, build->label);
        }
    }
    if (unjudged.text[0]) {
        kf_note_undone("too few puzzles to judge %s: raise %s", unjudged.text,
                       by_runs ? "--runs" : "--seconds");
    }
}

static void add_row(kf_table *table, const kf_build *build, kf_tally tally,
                    const kf_coverage *coverage, const char *verdict) {
    bool has_sanitizers = kf_is_source(build->language);
    kf_cell(table, "%s", build->label);
    kf_cell(table, "%s", kf_commas(tally.puzzles).text);
    kf_cell(table, "%s", kf_commas(has_sanitizers ? tally.sanitised : 0).text);
    kf_cell(table, "%s", share_of_placements(tally.placements).text);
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
    kf_text reason = kf_format("%s", coverages[first].why_none);
    printf("\nNo coverage is to be had for %s", builds->items[first].label);
    for (int i = first + 1; i < builds->count; i++) {
        if (strcmp(coverages[i].why_none, reason.text) == 0) {
            printf(", %s", builds->items[i].label);
            coverages[i].why_none[0] = '\0';
        }
    }
    printf(": %s.\n", reason.text);
}

void kf_print_summary(const kf_builds *builds, const kf_outcome *outcomes, kf_basis basis,
                      const kf_fuzz_plan *plan) {
    kf_coverage *coverages = kf_allocate((size_t)builds->count, sizeof *coverages);
    kf_table table = {.alignment = "lrrrrl"};
    kf_cells(&table, "implementation|puzzles|sanitised|placements|branches|verdict");
    for (int i = 0; i < builds->count; i++) {
        const kf_build *build = &builds->items[i];
        kf_tally tally = outcomes[i].tally;
        kf_text verdict = verdict_on(build, tally, basis);
        if (!tally.puzzles) {
            tally.puzzles = tally.sanitised = outcomes[i].replayed;
        } else if (!build->verdict && !build->in_doubt) {
            coverages[i] = kf_coverage_of(build, outcomes[i].profiles);
        }
        add_row(&table, build, tally, &coverages[i], verdict.text);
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
    free(coverages);
    if (basis == KF_BY_FUZZING && !kf_interrupted()) {
        note_unjudged(builds, outcomes, plan->most_puzzles != UINT64_MAX);
    }
}
