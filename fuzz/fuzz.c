#include "fuzz.h"

#include "campaign.h"
#include "files.h"
#include "places.h"
#include "plugin.h"
#include "puzzles.h"
#include "table.h"
#include "trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Puzzles that go to one process, in order.
typedef struct {
    kf_puzzle *puzzles;
    int count;
} script;

typedef struct {
    const kf_fuzz_options *options;
    kf_builds builds, optimised;
    kf_campaign campaign;
    const char *verdicts[KF_MAX_BUILDS]; // NULL while it agrees
    uint64_t replayed[KF_MAX_BUILDS];
    bool reference_is_broken;
} run;

// The sanitised build explains a failure better, if it has the failure too.
static void prefer_sanitised(const run *r, kf_finding *finding) {
    kf_trial trial = kf_trial_open(&r->builds.items[finding->who], r->options->timeout);
    kf_symptom symptom = kf_try(&trial, &finding->calls[finding->count - 1]);
    kf_trial_close(&trial);
    if (symptom.kind != KF_NO_SYMPTOM) {
        finding->build = &r->builds.items[finding->who];
        finding->optimised = false;
    }
}

static void settle(run *r, kf_finding *finding) {
    int who = finding->who;
    double timeout = r->options->timeout;
    if (finding->symptom.kind == KF_BREAKS_LAW) {
        kf_build reference = kf_build_named("reference");
        finding->build = &reference;
        finding->recurs = true;
        kf_report(stdout, finding, timeout);
        r->reference_is_broken = true;
        memset(r->campaign.retired, true, sizeof r->campaign.retired);
    } else {
        if (finding->optimised) {
            prefer_sanitised(r, finding);
        }
        kf_reduce(finding, timeout, r->options->shrink_seconds);
        if (finding->symptom.kind == KF_HANGS && !finding->recurs) {
            kf_note("%s once took over %g s, but not when the calls were repeated: the machine "
                    "may be busy",
                    finding->build->label, timeout);
        } else {
            kf_report(stdout, finding, timeout);
            if (finding->symptom.kind == KF_HANGS && r->campaign.elapsed > timeout + 0.01) {
                r->campaign.elapsed -= timeout;
            }
            r->verdicts[who] = kf_verdict(finding);
            r->campaign.retired[who] = true;
        }
    }
    kf_finding_free(finding);
    *finding = (kf_finding){0};
}

static void replay_on(run *r, const script *calls, int who, bool optimised) {
    if (r->campaign.retired[who] || kf_interrupted()) {
        return;
    }
    kf_finding finding = {.build = &(optimised ? r->optimised : r->builds).items[who],
                          .who = who,
                          .optimised = optimised};
    kf_trial trial = kf_trial_open(finding.build, r->options->timeout);
    finding.count = kf_try_afresh(&trial, calls->puzzles, calls->count, &finding.symptom);
    kf_trial_close(&trial);
    r->replayed[who] += optimised ? 0 : (uint64_t)finding.count;
    if (finding.symptom.kind != KF_NO_SYMPTOM) {
        size_t size = (size_t)finding.count * sizeof(kf_puzzle);
        finding.calls = memcpy(kf_allocate(1, size), calls->puzzles, size);
        settle(r, &finding);
    }
}

static void replay(run *r, const script *calls) {
    for (int who = 0; who < r->builds.count && calls->count; who++) {
        replay_on(r, calls, who, false);
        replay_on(r, calls, who, true);
    }
}

static script load_script(const char *path) {
    script calls;
    calls.puzzles = kf_load_puzzles(path, KF_HISTORY, &calls.count);
    return calls;
}

// A file of several calls needs a process of its own; the lone puzzles share one.
static int replay_saved_failures(run *r) {
    int files = 0;
    kf_text *paths = kf_list_files(kf_save_path(KF_FAILURES_FOLDER).text, ".json", &files);
    script lone = {kf_allocate((size_t)files, sizeof(kf_puzzle)), 0};
    for (int i = 0; i < files; i++) {
        script calls = load_script(paths[i].text);
        if (calls.count == 1) {
            lone.puzzles[lone.count++] = calls.puzzles[0];
        } else {
            replay(r, &calls);
        }
        free(calls.puzzles);
    }
    replay(r, &lone);
    free(lone.puzzles);
    free(paths);
    return files;
}

static void print_totals(const run *r, int saved) {
    const kf_campaign *campaign = &r->campaign;
    if (saved) {
        printf("Replayed %d saved failure%s.\n", saved, saved > 1 ? "s" : "");
    }
    if (campaign->puzzles && campaign->elapsed > 0) {
        printf("Tried %s puzzles in %.1f s (%s a second, seed %" PRIu64 "); %.0f%% opened.\n",
               kf_commas(campaign->puzzles).text, campaign->elapsed,
               kf_commas((uint64_t)((double)campaign->puzzles / campaign->elapsed)).text,
               campaign->seed, 100.0 * (double)campaign->opened / (double)campaign->puzzles);
    }
    if (kf_interrupted()) {
        puts("Interrupted: these are the verdicts so far.");
    }
}

static bool print_verdicts(const run *r) {
    kf_table table = {.alignment = "lrrl"};
    kf_cells(&table, "implementation|puzzles|sanitised|verdict");
    int failed = 0;
    for (int who = 0; who < r->builds.count; who++) {
        uint64_t tried = r->campaign.tried[who] + r->replayed[who];
        const char *otherwise = tried && !r->reference_is_broken ? "agrees" : "not judged";
        kf_cell(&table, "%s", r->builds.items[who].label);
        kf_cell(&table, "%s", kf_commas(tried).text);
        kf_cell(&table, "%s", kf_commas(r->campaign.sanitised[who] + r->replayed[who]).text);
        kf_cell(&table, "%s", r->verdicts[who] ? r->verdicts[who] : otherwise);
        failed += r->verdicts[who] != NULL;
    }
    putchar('\n');
    kf_table_print(&table, stdout, false);
    return failed > 0 || r->reference_is_broken;
}

int kf_fuzz(const kf_fuzz_options *options) {
    static run r;
    script given = options->replay ? load_script(options->replay) : (script){0};
    r.options = options;
    r.builds = kf_select(options->only);
    kf_make_plugins(&r.builds, KF_SANITISED);
    for (int who = 0; who < r.builds.count; who++) {
        kf_builds_add(&r.optimised, &r.builds.items[who]);
    }
    kf_make_plugins(&r.optimised, KF_TIMED);
    kf_catch_interrupts();
    if (options->replay) {
        replay(&r, &given);
        printf("Replayed %s puzzle%s.\n", kf_commas((uint64_t)given.count).text,
               given.count > 1 ? "s" : "");
        print_totals(&r, 0);
        free(given.puzzles);
        return kf_exit_status(print_verdicts(&r));
    }
    static kf_text corpus;
    corpus = kf_save_path(KF_CORPUS_FOLDER);
    kf_make_folder(corpus.text);
    r.campaign = (kf_campaign){.builds = &r.builds,
                               .optimised = &r.optimised,
                               .mode = KF_STRUCTURED,
                               .seed = options->seed,
                               .most_puzzles = UINT64_MAX,
                               .seconds = options->seconds,
                               .timeout = options->timeout,
                               .jobs = options->jobs,
                               .corpus = corpus.text};
    int saved = replay_saved_failures(&r);
    for (kf_finding finding; kf_campaign_next(&r.campaign, &finding);) {
        settle(&r, &finding);
    }
    kf_progress_clear();
    print_totals(&r, saved);
    return kf_exit_status(print_verdicts(&r));
}
