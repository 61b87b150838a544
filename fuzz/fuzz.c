#include "fuzz/fuzz.h"

#include "base/array.h"
#include "base/files.h"
#include "fuzz/bytes.h"
#include "fuzz/campaign.h"
#include "fuzz/summary.h"
#include "plugin/places.h"
#include "plugin/plugin.h"
#include "plugin/select.h"
#include "runner/judge.h"
#include "runner/replay.h"
#include "runner/saved.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// With no build named, the new files together get this many times the share of all the others.
static const double SHARE_OF_NEW_FILES = 3;

typedef struct {
    const kf_fuzz_options *options;
    kf_builds builds;
    kf_outcome outcomes[KF_MAX_BUILDS]; // one for each
    kf_making *making;
    kf_basis basis;
    kf_fuzz_plan plan;

    // The builds as they are fuzzed. So many at the front are new files.
    kf_build *order[KF_MAX_BUILDS];
    int new_files;

    // Of the builds that are done.
    int done;
    double seconds; // but for any that a slow call ran over
    uint64_t puzzles;
} fuzz_run;

static bool any_named(const kf_fuzz_options *options) {
    return options->only || options->count;
}

static time_t modified(const kf_build *build) {
    struct stat status = {0};
    stat(build->source, &status);
    return status.st_mtime;
}

// With none named, a file is new if it was written well after the oldest.
static void order_builds(fuzz_run *run) {
    kf_builds builds = run->builds;
    time_t oldest = modified(builds.items);
    for (int i = 1; i < builds.count; i++) {
        oldest = MIN(oldest, modified(&builds.items[i]));
    }
    kf_build *others[KF_MAX_BUILDS];
    size_t other_count = 0;
    for (kf_build *build = builds.items; build < builds.items + builds.count; build++) {
        if (!any_named(run->options) && modified(build) > oldest + 1) {
            run->order[run->new_files++] = build;
        } else {
            others[other_count++] = build;
        }
    }
    memcpy((void *)(run->order + run->new_files), (void *)others, other_count * sizeof *others);
}

// What the next build gets of the time that is left. So the time that a build leaves by failing
// goes to those after it.
static double share_of_next(const fuzz_run *run) {
    int new_left = run->new_files - run->done;
    int others = run->builds.count - run->new_files;
    if (new_left <= 0) {
        return 1.0 / (run->builds.count - run->done);
    }
    double weight = SHARE_OF_NEW_FILES * fmax((double)others / run->new_files, 1); // others have 1
    return weight / (new_left * weight + others);
}

// Nothing can be judged by a reference that breaks a law.
static void blame_reference(kf_failure failure, kf_script history, const kf_judge_options *judge) {
    kf_build reference = kf_build_named("reference");
    kf_script_add(&failure.script, kf_call_of(&history.calls[history.count - 1].puzzle));
    failure.plugin.build = &reference;
    failure.recurs = true;
    kf_blame(&failure, judge);
    kf_failure_free(&failure);
    free(history.calls);
}

// While other builds compile, this one has only its part of the cores.
static double follow(const kf_campaign *campaign, void *context) {
    const fuzz_run *run = context;
    const kf_fuzz_options *options = run->options;
    double seconds = run->seconds + campaign->tally.seconds;
    double fraction = seconds / options->seconds;
    if (options->runs) {
        fraction =
            (run->done + (double)campaign->tally.puzzles / options->runs) / run->builds.count;
    }
    kf_progress(fraction, "%s puzzles in %.0f s; fuzzing %s",
                kf_commas(run->puzzles + campaign->tally.puzzles).text, seconds,
                campaign->build->label);
    double cores = MAX(kf_cores(), options->jobs);
    return fmin(cores / (options->jobs + kf_compilers_at_work(run->making)), 1);
}

// With none named, a build may take up to half of all the time that is left to finish its sweep.
static void fuzz_build(fuzz_run *run, kf_build *build, kf_outcome *outcome) {
    double seconds_left = run->options->seconds - run->seconds;
    outcome->profiles = kf_scratch_folder();
    kf_campaign campaign = {.build = build,
                            .plan = &run->plan,
                            .judge = run->options->judge,
                            .seconds = share_of_next(run) * seconds_left,
                            .most_seconds = any_named(run->options) ? 0 : seconds_left / 2,
                            .profiles = outcome->profiles,
                            .follow = follow,
                            .context = run};
    for (kf_worker *failed; !build->verdict && (failed = kf_campaign_run(&campaign));) {
        kf_script history = kf_campaign_history(&campaign, failed);
        if (failed->pulse->seen.failure.kind == KF_BREAKS_LAW) {
            blame_reference(failed->pulse->seen.failure, history, &campaign.judge);
            run->basis = KF_BY_NOTHING;
            break;
        }
        // It confirms, shrinks, saves and draws the failure. The build's verdict then ends this
        // loop.
        kf_investigate(failed, history);
    }
    outcome->tally = campaign.tally;
    run->seconds += fmin(campaign.tally.seconds, fmax(campaign.seconds, campaign.most_seconds));
    run->puzzles += campaign.tally.puzzles;
    kf_campaign_end(&campaign);
}

static void set_folder(char to[PATH_MAX], const char *folder) {
    if (!realpath(folder, to)) {
        *to = '\0';
    }
}

// Returns the folder that libFuzzer writes to, or NULL.
static const char *choose_corpus(kf_fuzz_plan *plan) {
    const char *corpus = kf_save_path(KF_CORPUS_FOLDER);
    if (!kf_can_write_in(corpus)) {
        kf_note("warning: the corpus is not saved: cannot write in %s: %s", corpus,
                strerror(errno));
        if (!g_file_test(corpus, G_FILE_TEST_IS_DIR)) {
            return NULL;
        }
        set_folder(plan->corpora[1], corpus);
        corpus = kf_scratch_folder();
    }
    set_folder(plan->corpora[0], corpus);
    return corpus;
}

// On a full disk libFuzzer leaves them without a word.
static void remove_empty_files(const char *corpus) {
    int removed = 0;
    g_auto(GStrv) paths = kf_files_in(corpus, "");
    for (char **path = paths; *path; path++) {
        struct stat file;
        removed += stat(*path, &file) == 0 && !file.st_size && unlink(*path) == 0;
    }
    if (removed) {
        kf_note("warning: %d files of the corpus were not saved: is %s full?", removed, corpus);
    }
}

static void fuzz_builds(fuzz_run *run) {
    const kf_fuzz_options *options = run->options;
    run->plan.seed = options->seed;
    run->plan.most_puzzles = options->runs ? (uint64_t)options->runs : UINT64_MAX;
    run->plan.jobs = options->jobs;
    kf_plan_worst_puzzles(&run->plan, true);
    const char *corpus = choose_corpus(&run->plan);
    kf_saved_failures saved = kf_load_saved_failures();
    for (; run->done < run->builds.count && run->basis != KF_BY_NOTHING; run->done++) {
        kf_build *build = run->order[run->done];
        kf_outcome *outcome = &run->outcomes[build - run->builds.items];
        kf_await_plugins(run->making, build);
        outcome->replayed = (uint64_t)kf_replay_saved(build, &saved, &options->judge);
        if (kf_interrupted()) {
            break;
        }
        fuzz_build(run, build, outcome);
    }
    kf_progress_clear();
    if (saved.files) {
        printf("Replayed %d saved failure%s.\n", saved.files, kf_plural((uint64_t)saved.files));
    }
    kf_saved_failures_free(&saved);
    if (corpus) {
        remove_empty_files(corpus);
    }
}

// libFuzzer names its files so. A saved failure of a build named `leak` begins alike.
static bool is_from_libfuzzer(const char *path) {
    return g_regex_match_simple("^(crash|leak|timeout|oom|minimized-from)-", basename(path),
                                G_REGEX_RAW, 0) &&
           !g_str_has_suffix(path, ".json");
}

// Puzzles as text come first, whatever the file's name: any bytes at all would pass for
// libFuzzer's.
static kf_script load_replay(const char *path) {
    kf_script script;
    g_autofree char *error = NULL;
    if (kf_load_script(path, KF_MOST_LOADED, &script, &error)) {
        return script;
    }
    g_autofree char *bytes = NULL;
    size_t length = 0;
    if (!is_from_libfuzzer(path) || !g_file_get_contents(path, &bytes, &length, NULL)) {
        kf_die("%s", error);
    }
    kf_sketch sketch = kf_decode((const uint8_t *)bytes, length);
    kf_script_add(&script, kf_call_of(&sketch.puzzle));
    return script;
}

// A file need not say where its grids lay. So a short one is run again at every address, and with
// equal grids as one.
static void repeat_at_every_address(kf_script *script) {
    enum { SHORT = 256 };
    int count = script->count;
    if (kf_total_calls(script) > SHORT) {
        return;
    }
    for (int step = 1; step <= KF_ADDRESS_STEPS; step++) {
        for (int i = 0; i < count; i++) {
            kf_call call = script->calls[i];
            call.at = kf_addresses_at_step(step);
            call.at.same = step == KF_ADDRESS_STEPS &&
                           memcmp(&call.puzzle.key, &call.puzzle.lock, sizeof(kf_grid)) == 0;
            kf_script_add(script, call);
        }
    }
}

static void replay_on_builds(fuzz_run *run, kf_script *script) {
    int count = script->count;
    repeat_at_every_address(script);
    for (int i = 0; i < run->builds.count; i++) {
        kf_await_plugins(run->making, &run->builds.items[i]);
        int lines = kf_replay(&run->builds.items[i], script, &run->options->judge);
        run->outcomes[i].replayed = (uint64_t)MIN(lines, count);
    }
    printf("Replayed %s puzzle%s.\n", kf_commas((uint64_t)count).text, kf_plural((uint64_t)count));
}

int kf_fuzz(const kf_fuzz_options *options) {
    static fuzz_run run;
    kf_script given = options->replay ? load_replay(options->replay) : (kf_script){0};
    run.options = options;
    run.basis = options->replay ? KF_BY_REPLAY : KF_BY_FUZZING;
    run.builds = kf_select_with_opens(options->only, options->words, options->count);
    for (int i = 0; i < run.builds.count; i++) {
        run.builds.items[i].is_floor = false; // here it is judged like any other
    }
    order_builds(&run);
    run.making = kf_start_making(run.order, run.builds.count, KF_WANT_SANITISED);
    kf_catch_interrupts();
    if (options->replay) {
        replay_on_builds(&run, &given);
    } else {
        fuzz_builds(&run);
    }
    free(given.calls);
    kf_end_making(run.making);
    kf_print_summary(&run.builds, run.outcomes, run.basis, &run.plan);
    return run.basis == KF_BY_NOTHING ? KF_EXIT_UNABLE : kf_exit_status(kf_any_blamed(&run.builds));
}
