#include "fuzz.h"

#include "campaign.h"
#include "files.h"
#include "judge.h"
#include "places.h"
#include "plugin.h"
#include "table.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    kf_campaign campaign;
    uint64_t replayed[KF_MAX_BUILDS];
    bool reference_is_broken;
} run;

// Nothing can be judged by a reference that breaks a law.
static void report_reference(run *r, const kf_worker *worker, const kf_fuzz_job *job) {
    kf_build reference = kf_build_named("reference");
    kf_failure failure = worker->pulse->seen.failure;
    const kf_past_call *past = &job->history[(job->remembered - 1) % KF_LONGEST_SCRIPT];
    kf_sketch sketch = kf_decode(past->bytes, KF_MAX_BYTES);
    kf_script_add(&failure.script, kf_call_of(&sketch.puzzle));
    failure.plugin.build = &reference;
    failure.recurs = true;
    kf_report(&failure, &worker->judge);
    r->reference_is_broken = true;
    r->campaign.seconds = 0;
}

static void run_campaign(run *r) {
    kf_campaign *campaign = &r->campaign;
    for (int slot; (slot = kf_campaign_next(campaign)) >= 0;) {
        kf_worker *worker = campaign->workers[slot];
        if (worker->pulse->seen.failure.kind == KF_BREAKS_LAW) {
            report_reference(r, worker, campaign->shared[slot].memory);
            continue;
        }
        if (worker->pulse->seen.failure.kind == KF_HANGS && !worker->setting_up) {
            campaign->elapsed = fmax(campaign->elapsed - campaign->judge.timeout, 0);
        }
        kf_investigate(worker, kf_fuzz_history, campaign->shared[slot].memory);
    }
}

// In every kind of process in which a command may have seen the failure.
static void replay(run *r, const kf_script *script, int puzzles) {
    static const struct {
        kf_flavour flavour;
        bool under_sanitizers;
    } ways[] = {{KF_SANITISED, true}, {KF_TIMED, false}, {KF_TIMED, true}};
    for (int i = 0; i < r->campaign.builds.count && script->count; i++) {
        kf_build *build = &r->campaign.builds.items[i];
        kf_pace pace = {0};
        for (int way = 0; way < KF_COUNT(ways) && !build->verdict && !kf_interrupted(); way++) {
            if (build->plugins[ways[way].flavour][0]) {
                kf_verify((kf_plugin){build, ways[way].flavour, 0}, ways[way].under_sanitizers,
                          script, INFINITY, &r->campaign.judge, &pace);
            }
        }
        r->replayed[i] += (uint64_t)kf_min(pace.count, puzzles);
    }
}

// A file need not say where its grids lay. So a short one is run again at every address, and with
// equal grids as one.
static void replay_file(run *r, kf_script *script) {
    enum { SHORT = 256, ADDRESSES = 16 };
    int count = script->count;
    for (int step = 1; step <= ADDRESSES && kf_total_calls(script) <= (uint64_t)step * SHORT;
         step++) {
        for (int i = 0; i < count; i++) {
            kf_call call = script->calls[i];
            bool equal = memcmp(&call.puzzle.key, &call.puzzle.lock, sizeof(kf_grid)) == 0;
            call.at = (kf_addresses){(uint8_t)(step * 4 % 64), (uint8_t)(step * 28 % 64),
                                     equal && step == ADDRESSES, (uint8_t)(step % KF_STACKS)};
            kf_script_add(script, call);
        }
    }
    replay(r, script, count);
    printf("Replayed %s puzzle%s.\n", kf_commas((uint64_t)count).text, count > 1 ? "s" : "");
}

// A file of several calls needs a process of its own; the lone puzzles share one.
static int replay_saved_failures(run *r) {
    int count = 0;
    kf_script *scripts = kf_load_saved(kf_save_path(KF_FAILURES_FOLDER).text, &count);
    kf_script lone = {0};
    for (kf_script *script = scripts; script < scripts + count; script++) {
        if (kf_total_calls(script) == 1) {
            kf_script_add(&lone, *script->calls);
        } else {
            replay(r, script, script->count);
        }
        free(script->calls);
    }
    replay(r, &lone, lone.count);
    free(lone.calls);
    free(scripts);
    return count;
}

static void choose_corpus(kf_campaign *campaign) {
    kf_text corpus = kf_save_path(KF_CORPUS_FOLDER);
    if (kf_can_write_in(corpus.text)) {
        campaign->corpus = corpus;
        return;
    }
    kf_note("warning: the corpus is not saved: cannot write in %s: %s", corpus.text,
            strerror(errno));
    if (kf_exists(kf_format("%s/", corpus.text).text)) {
        campaign->corpus = kf_scratch_folder();
        campaign->read_only_corpus = corpus;
    }
}

// On a full disk libFuzzer leaves them without a word.
static void remove_empty_files(const char *corpus) {
    int count = 0;
    int removed = 0;
    kf_text *paths = kf_list_files(corpus, "", &count);
    for (int i = 0; i < count; i++) {
        struct stat file;
        removed += stat(paths[i].text, &file) == 0 && !file.st_size && unlink(paths[i].text) == 0;
    }
    if (removed) {
        kf_note("warning: %d files of the corpus were not saved: is %s full?", removed, corpus);
    }
    free(paths);
}

static void print_totals(const kf_campaign *campaign, int saved) {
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
    bool wrong = r->reference_is_broken;
    for (int i = 0; i < r->campaign.builds.count; i++) {
        const kf_build *build = &r->campaign.builds.items[i];
        bool has_sanitizers = build->plugins[KF_SANITISED][0];
        uint64_t sanitised = r->campaign.tried[kf_sanitised_of(i)] + r->replayed[i];
        uint64_t tried = r->campaign.tried[kf_timed_of(i)] + r->replayed[i];
        tried = tried > sanitised ? tried : sanitised; // the sanitised one may have failed first
        bool judged = tried && !r->reference_is_broken && !build->in_doubt;
        const char *otherwise = judged ? "agrees" : "not judged";
        kf_cell(&table, "%s", build->label);
        kf_cell(&table, "%s", kf_commas(tried).text);
        kf_cell(&table, "%s", has_sanitizers ? kf_commas(sanitised).text : "0");
        kf_cell(&table, "%s%s", build->verdict ? build->verdict : otherwise,
                has_sanitizers ? "" : " (already compiled, so it has no sanitizers)");
        wrong |= build->verdict != NULL;
    }
    putchar('\n');
    kf_table_print(&table, stdout, false);
    return wrong;
}

int kf_fuzz(const kf_fuzz_options *options) {
    static run r;
    kf_script given = {0};
    kf_text error;
    if (options->replay && !kf_load_script(options->replay, &given, &error)) {
        kf_die("%s", error.text);
    }
    kf_campaign *campaign = &r.campaign;
    *campaign = (kf_campaign){.builds = kf_select(options->only, options->words, options->count),
                              .flavour = KF_SANITISED,
                              .judge = {options->timeout, options->shrink_seconds, stdout},
                              .mode = KF_STRUCTURED,
                              .seed = options->seed,
                              .most_puzzles = UINT64_MAX,
                              .seconds = options->seconds,
                              .jobs = options->jobs};
    for (int i = 0; i < campaign->builds.count; i++) {
        campaign->builds.items[i].is_floor = false; // here it is judged like any other
    }
    kf_make_plugins(&campaign->builds, KF_WANT_SANITISED | KF_WANT_TIMED);
    kf_catch_interrupts();
    int saved = 0;
    if (options->replay) {
        replay_file(&r, &given);
    } else {
        choose_corpus(campaign);
        saved = replay_saved_failures(&r);
        run_campaign(&r);
        remove_empty_files(campaign->corpus.text);
    }
    free(given.calls);
    kf_progress_clear();
    print_totals(campaign, saved);
    return kf_exit_status(print_verdicts(&r));
}
