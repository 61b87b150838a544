#include "runner/replay.h"

#include "base/array.h"
#include "base/files.h"
#include "plugin/places.h"
#include "runner/judge.h"
#include "runner/saved.h"

#include <glib.h>
#include <stdlib.h>

static const double MOST_SECONDS = 30; // for one saved file, over all the builds

typedef struct kf_replay {
    kf_script script;
    char *path;     // of a saved file, which may not take too long; or NULL
    uint64_t calls; // in all

    double seconds, last_look; // the first counts only calls, and no set-up
    int line;                  // of the script, that the present trial has reached
    double seconds_before_line;
} replay;

static _Noreturn void give_up(const replay *r, const kf_build *build) {
    const char *path = kf_word_to_paste(r->path);
    kf_die("replaying the saved failure %s would take over %g s: it makes %s calls of each build.\n"
           "Replay it with no limit:  %s fuzz --only %s --replay %s\n"
           "To go on, move or delete it:  rm %s",
           r->path, MOST_SECONDS, kf_commas(r->calls).text, kf_command_word(),
           kf_word_to_paste(build->word), path, path);
}

// Only the repeats of one line are alike enough to be foretold, once they have run for a while.
static double seconds_ahead(const replay *r, const kf_trial_job *job) {
    double seconds = r->seconds - r->seconds_before_line;
    double made = (double)job->times;
    double left = (double)r->script.calls[r->line].times - made;
    return seconds > 2 && made > 0 ? left * seconds / made : 0;
}

static void follow(const kf_trial *trial, void *context) {
    replay *r = context;
    const kf_build *build = trial->worker->plugins->build;
    uint64_t made = trial->worker->pulse->plugins->calls;
    double now = kf_watched_time();
    if (made > 0 && made < r->calls && !trial->worker->setting_up) {
        r->seconds += now - r->last_look;
    }
    r->last_look = now;
    if (made == 0 || trial->job->index != r->line) {
        r->line = trial->job->index;
        r->seconds_before_line = r->seconds;
    }
    kf_progress((double)made / (double)r->calls, "replaying %s on %s",
                r->path ? kf_base_name(r->path) : "puzzles", build->label);
    if (r->path && r->seconds + seconds_ahead(r, trial->job) > MOST_SECONDS) {
        give_up(r, build);
    }
}

// In the sanitised process, and then in the plain one. Returns how many lines of the script it got
// to.
static int replay_on(replay *r, kf_build *build, const kf_judge *judge) {
    static const kf_flavour flavours[] = {KF_SANITISED, KF_TIMED};
    int lines = 0;
    for (int i = 0; i < KF_COUNT(flavours) && !build->verdict && !kf_interrupted(); i++) {
        kf_trial trial = kf_trial_open((kf_plugin){build, flavours[i], 0}, judge);
        trial.follow = follow;
        trial.context = r;
        r->last_look = kf_watched_time();
        r->seconds_before_line = r->seconds;
        kf_verify_in(&trial, &r->script);
        lines = trial.cut_off ? trial.job->index : trial.job->index + 1;
        kf_trial_close(&trial);
    }
    kf_progress_clear();
    return lines;
}

int kf_replay(kf_build *build, const kf_script *script, const kf_judge *judge) {
    return replay_on(&(replay){*script, .calls = kf_total_calls(script)}, build, judge);
}

// A file of several calls needs a process of its own; the lone puzzles share one.
kf_saved_failures kf_load_saved_failures(void) {
    kf_saved_failures failures = {0};
    g_autofree kf_saved *saved = kf_load_saved(kf_save_path(KF_FAILURES_FOLDER), &failures.files);
    failures.replays = g_new0(replay, (size_t)failures.files + 1);
    kf_script lone = {0};
    for (const kf_saved *file = saved; file < saved + failures.files; file++) {
        uint64_t calls = kf_total_calls(&file->script);
        if (calls == 1) {
            kf_script_add(&lone, *file->script.calls);
            free(file->script.calls);
        } else {
            failures.replays[failures.count++] =
                (replay){file->script, g_strdup(file->path), .calls = calls};
        }
    }
    if (lone.count) {
        failures.replays[failures.count++] = (replay){lone, .calls = (uint64_t)lone.count};
    }
    return failures;
}

int kf_replay_saved(kf_build *build, kf_saved_failures *failures, const kf_judge *judge) {
    int lines = 0;
    for (int i = 0; i < failures->count; i++) {
        lines += replay_on(&failures->replays[i], build, judge);
    }
    return lines;
}

void kf_saved_failures_free(kf_saved_failures *failures) {
    for (int i = 0; i < failures->count; i++) {
        free(failures->replays[i].script.calls);
        g_free(failures->replays[i].path);
    }
    g_free(failures->replays);
}
