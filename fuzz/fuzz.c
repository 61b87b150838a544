#include "fuzz/fuzz.h"

#include "base/array.h"
#include "base/files.h"
#include "fuzz/campaign.h"
#include "fuzz/summary.h"
#include "plugin/places.h"
#include "plugin/plugin.h"
#include "plugin/select.h"
#include "runner/judge.h"
#include "runner/replay.h"
#include "runner/saved.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// With no build named, the new files together get this many times the share of all the others.
static const double SHARE_OF_NEW_FILES = 3;

typedef struct {
    const kf_fuzz_options *options;
    kf_judge judge;
    kf_fuzz_plan plan;
    kf_builds builds;
    kf_making *making;
    kf_basis basis;
    double weights[KF_MAX_BUILDS];
    kf_outcome outcomes[KF_MAX_BUILDS];

    // Of the builds that have had their turn.
    int done;
    double seconds; // but for any that a slow call ran over
    uint64_t puzzles;
} run;

static bool any_named(const run *r) {
    return r->options->only || r->options->count;
}

static time_t modified(const kf_build *build) {
    struct stat status = {0};
    stat(build->source, &status);
    return status.st_mtime;
}

// A file is new if it was written well after the oldest. New files go first.
static void weigh_builds(run *r, kf_build **order) {
    const kf_builds *builds = &r->builds;
    time_t oldest = modified(builds->items);
    for (int i = 1; i < builds->count; i++) {
        oldest = MIN(oldest, modified(&builds->items[i]));
    }
    int count = 0;
    for (int i = 0; i < builds->count; i++) {
        if (!any_named(r) && modified(&builds->items[i]) > oldest + 1) {
            order[count++] = &builds->items[i];
        }
    }
    int new_count = count;
    for (int i = 0; i < new_count; i++) {
        r->weights[order[i] - builds->items] =
            fmax(SHARE_OF_NEW_FILES * (builds->count - new_count) / new_count, SHARE_OF_NEW_FILES);
    }
    for (int i = 0; i < builds->count; i++) {
        if (r->weights[i] == 0) {
            r->weights[i] = 1;
            order[count++] = &builds->items[i];
        }
    }
}

// Nothing can be judged by a reference that breaks a law.
static void report_reference(run *r, kf_failure failure, kf_script history) {
    kf_build reference = kf_build_named("reference");
    kf_script_add(&failure.script, kf_call_of(&history.calls[history.count - 1].puzzle));
    failure.plugin.build = &reference;
    failure.recurs = true;
    kf_blame(&failure, &r->judge);
    kf_failure_free(&failure);
    free(history.calls);
    r->basis = KF_BY_NOTHING;
}

// While other builds compile, this one has only its part of the cores.
static double follow(const kf_campaign *campaign, void *context) {
    run *r = context;
    double seconds = r->seconds + campaign->tally.seconds;
    uint64_t puzzles = r->puzzles + campaign->tally.puzzles;
    double of_budget = r->done + (double)campaign->tally.puzzles / (double)r->plan.most_puzzles;
    kf_progress(r->options->runs ? of_budget / r->builds.count : seconds / r->options->seconds,
                "%s puzzles in %.0f s; fuzzing %s", kf_commas(puzzles).text, seconds,
                campaign->build->label);
    int compilers = kf_compilers_at_work(r->making);
    double wanted = MAX(kf_cores(), r->plan.jobs);
    return fmin(wanted / (r->plan.jobs + compilers), 1);
}

// With none named, a build may take up to half of all the time that is left to finish its sweep.
static void fuzz_build(run *r, kf_build *build, double share, kf_outcome *outcome) {
    double seconds_left = r->options->seconds - r->seconds;
    outcome->profiles = kf_scratch_folder();
    kf_campaign campaign = {build,
                            &r->plan,
                            r->judge,
                            .seconds = share * seconds_left,
                            .most_seconds = any_named(r) ? 0 : seconds_left / 2,
                            .profiles = outcome->profiles,
                            .follow = follow,
                            .context = r};
    for (kf_worker *failed;
         !build->verdict && r->basis != KF_BY_NOTHING && (failed = kf_campaign_run(&campaign));) {
        kf_script history = kf_campaign_history(&campaign, failed);
        if (failed->pulse->seen.failure.kind == KF_BREAKS_LAW) {
            report_reference(r, failed->pulse->seen.failure, history);
        } else {
            kf_investigate(failed, history);
        }
    }
    outcome->tally = campaign.tally;
    r->seconds += fmin(campaign.tally.seconds, fmax(campaign.seconds, campaign.most_seconds));
    r->puzzles += campaign.tally.puzzles;
    kf_campaign_end(&campaign);
}

// One after another. The time that a build leaves by failing goes to those after it.
static void fuzz_builds(run *r, kf_build *const *order) {
    kf_saved_failures saved = kf_load_saved_failures();
    double weight_left = 0;
    for (int i = 0; i < r->builds.count; i++) {
        weight_left += r->weights[i];
    }
    for (; r->done < r->builds.count && r->basis != KF_BY_NOTHING; r->done++) {
        kf_build *build = order[r->done];
        double weight = r->weights[build - r->builds.items];
        kf_outcome *outcome = &r->outcomes[build - r->builds.items];
        kf_await_plugins(r->making, build);
        outcome->replayed = (uint64_t)kf_replay_saved(build, &saved, &r->judge);
        if (kf_interrupted()) {
            break;
        }
        fuzz_build(r, build, weight / weight_left, outcome);
        weight_left -= weight;
    }
    kf_progress_clear();
    if (saved.files) {
        printf("Replayed %d saved failure%s.\n", saved.files, saved.files > 1 ? "s" : "");
    }
    kf_saved_failures_free(&saved);
}

// A file need not say where its grids lay. So a short one is run again at every address, and with
// equal grids as one.
static void replay_file(run *r, kf_script *script) {
    enum { SHORT = 256 };
    int count = script->count;
    for (int step = 1; step <= KF_ADDRESS_STEPS && kf_total_calls(script) <= (uint64_t)step * SHORT;
         step++) {
        for (int i = 0; i < count; i++) {
            kf_call call = script->calls[i];
            call.at = kf_addresses_at_step(step);
            call.at.same = step == KF_ADDRESS_STEPS &&
                           memcmp(&call.puzzle.key, &call.puzzle.lock, sizeof(kf_grid)) == 0;
            kf_script_add(script, call);
        }
    }
    for (int i = 0; i < r->builds.count; i++) {
        kf_await_plugins(r->making, &r->builds.items[i]);
        int lines = kf_replay(&r->builds.items[i], script, &r->judge);
        r->outcomes[i].replayed = (uint64_t)MIN(lines, count);
    }
    printf("Replayed %s puzzle%s.\n", kf_commas((uint64_t)count).text, count > 1 ? "s" : "");
}

static void choose_corpus(kf_fuzz_plan *plan) {
    const char *corpus = kf_save_path(KF_CORPUS_FOLDER);
    if (kf_can_write_in(corpus)) {
        plan->corpus = kf_format("%s", corpus);
        return;
    }
    kf_note("warning: the corpus is not saved: cannot write in %s: %s", corpus, strerror(errno));
    if (kf_exists(kf_format("%s/", corpus).text)) {
        plan->corpus = kf_format("%s", kf_scratch_folder());
        plan->read_only_corpus = kf_format("%s", corpus);
    }
}

// On a full disk libFuzzer leaves them without a word.
static void remove_empty_files(const char *corpus) {
    int removed = 0;
    g_autoptr(GDir) folder = *corpus ? g_dir_open(corpus, 0, NULL) : NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(corpus, name, NULL);
        struct stat file;
        removed += *name != '.' && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
                   !file.st_size && unlink(path) == 0;
    }
    if (removed) {
        kf_note("warning: %d files of the corpus were not saved: is %s full?", removed, corpus);
    }
}

// libFuzzer names its files so. A saved failure of a build named `leak` begins alike.
static bool is_from_libfuzzer(const char *path) {
    static const char *const prefixes[] = {"crash-", "leak-", "timeout-", "oom-",
                                           "minimized-from-"};
    for (int i = 0; i < KF_COUNT(prefixes); i++) {
        if (kf_starts_with(kf_base_name(path), prefixes[i])) {
            return !kf_ends_with(path, ".json");
        }
    }
    return false;
}

// Puzzles as text come first, whatever the file's name: any bytes at all would pass for
// libFuzzer's.
static kf_script load_replay(const char *path) {
    kf_script script;
    g_autofree char *error = NULL;
    if (kf_load_script(path, KF_MOST_LOADED, &script, &error)) {
        return script;
    }
    size_t length = 0;
    char *bytes = is_from_libfuzzer(path) ? kf_read_file(path, &length) : NULL;
    if (!bytes) {
        kf_die("%s", error);
    }
    kf_sketch sketch = kf_decode((const uint8_t *)bytes, length);
    kf_script_add(&script, kf_call_of(&sketch.puzzle));
    free(bytes);
    return script;
}

int kf_fuzz(const kf_fuzz_options *options) {
    static run r;
    kf_script given = options->replay ? load_replay(options->replay) : (kf_script){0};
    r.options = options;
    r.judge = (kf_judge){options->timeout, options->shrink_seconds, stdout};
    r.basis = options->replay ? KF_BY_REPLAY : KF_BY_FUZZING;
    r.builds = kf_select_with_opens(options->only, options->words, options->count);
    for (int i = 0; i < r.builds.count; i++) {
        r.builds.items[i].is_floor = false; // here it is judged like any other
    }
    kf_build *order[KF_MAX_BUILDS];
    weigh_builds(&r, order);
    r.making = kf_start_making(order, r.builds.count, KF_WANT_SANITISED);
    kf_catch_interrupts();
    if (options->replay) {
        replay_file(&r, &given);
    } else {
        r.plan.seed = options->seed;
        r.plan.most_puzzles = options->runs ? (uint64_t)options->runs : UINT64_MAX;
        r.plan.jobs = options->jobs;
        kf_plan_worst_puzzles(&r.plan, true);
        choose_corpus(&r.plan);
        fuzz_builds(&r, order);
        remove_empty_files(r.plan.corpus.text);
    }
    free(given.calls);
    kf_end_making(r.making);
    kf_print_summary(&r.builds, r.outcomes, r.basis, &r.plan);
    return r.basis == KF_BY_NOTHING ? KF_EXIT_UNABLE : kf_exit_status(kf_any_blamed(&r.builds));
}
