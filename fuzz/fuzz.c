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

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    kf_campaign campaign;
    uint64_t replayed[KF_MAX_BUILDS];
    kf_basis basis;
} run;

// Nothing can be judged by a reference that breaks a law.
static void report_reference(run *r, const kf_worker *worker, const kf_fuzz_job *job) {
    kf_build reference = kf_build_named("reference");
    kf_failure failure = worker->pulse->seen.failure;
    const kf_past_round *past = &job->rounds[(job->puzzles[KF_LIBFUZZER] - 1) % KF_LONGEST_SCRIPT];
    kf_sketch sketch = kf_decode(past->bytes, KF_MAX_BYTES);
    kf_script_add(&failure.script, kf_call_of(&sketch.puzzle));
    failure.plugin.build = &reference;
    failure.recurs = true;
    kf_blame(&failure, &worker->judge);
    kf_failure_free(&failure);
    r->basis = KF_BY_NOTHING;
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
    kf_replay(&r->campaign.builds, script, count, &r->campaign.judge, r->replayed);
    printf("Replayed %s puzzle%s.\n", kf_commas((uint64_t)count).text, count > 1 ? "s" : "");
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
    kf_text error;
    if (kf_load_script(path, KF_MOST_LOADED, &script, &error)) {
        return script;
    }
    size_t length = 0;
    char *bytes = is_from_libfuzzer(path) ? kf_read_file(path, &length) : NULL;
    if (!bytes) {
        kf_die("%s", error.text);
    }
    kf_sketch sketch = kf_decode((const uint8_t *)bytes, length);
    kf_script_add(&script, kf_call_of(&sketch.puzzle));
    free(bytes);
    return script;
}

int kf_fuzz(const kf_fuzz_options *options) {
    static run r;
    kf_script given = options->replay ? load_replay(options->replay) : (kf_script){0};
    kf_campaign *campaign = &r.campaign;
    kf_builds builds = kf_select_with_opens(options->only, options->words, options->count);
    *campaign = (kf_campaign){.builds = builds,
                              .judge = {options->timeout, options->shrink_seconds, stdout},
                              .mode = KF_ALL_STAGES,
                              .seed = options->seed,
                              .most_puzzles = options->runs ? (uint64_t)options->runs : UINT64_MAX,
                              .for_user = true,
                              .seconds = options->seconds,
                              .jobs = options->jobs};
    for (int i = 0; i < campaign->builds.count; i++) {
        campaign->builds.items[i].is_floor = false; // here it is judged like any other
    }
    kf_make_plugins(&campaign->builds, KF_WANT_SANITISED | KF_WANT_TIMED);
    kf_catch_interrupts();
    int saved = 0;
    r.basis = options->replay ? KF_BY_REPLAY : KF_BY_FUZZING;
    if (options->replay) {
        replay_file(&r, &given);
    } else {
        choose_corpus(campaign);
        campaign->profiles = kf_scratch_folder();
        saved = kf_replay_saved(&campaign->builds, &campaign->judge, r.replayed);
        run_campaign(&r);
        remove_empty_files(campaign->corpus.text);
    }
    free(given.calls);
    kf_progress_clear();
    if (saved) {
        printf("Replayed %d saved failure%s.\n", saved, saved > 1 ? "s" : "");
    }
    kf_print_summary(campaign, r.replayed, r.basis);
    return r.basis == KF_BY_NOTHING ? KF_EXIT_UNABLE : kf_exit_status(kf_any_blamed(&builds));
}
