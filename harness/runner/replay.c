#include "runner/replay.h"

#include "base/array.h"
#include "plugin/places.h"
#include "runner/judge.h"
#include "runner/saved.h"

#include <stdlib.h>
#include <string.h>

static const double MOST_SECONDS = 30; // for one saved file, over all the builds

typedef struct kf_replay {
    kf_script script;
    const char *path; // of a saved file, which may not take too long; or NULL
    uint64_t calls;   // in all

    double seconds, last_look; // the first counts only calls, and no set-up
    int line;                  // of the script, that the present trial has reached
    double seconds_before_line;
} replaying;

static _Noreturn void give_up(const replaying *replay, const kf_build *build) {
    const char *path = kf_word_to_paste(replay->path);
    kf_die("replaying the saved failure %s would take over %g s: it makes %s calls of each build.\n"
           "Replay it with no limit:  %s fuzz --only %s --replay %s\n"
           "To go on, move or delete it:  rm %s",
           replay->path, MOST_SECONDS, kf_commas(replay->calls).text, kf_command_word(),
           kf_word_to_paste(build->word), path, path);
}

// Only the repeats of one line are alike enough to be foretold, once they have run for a while.
static double seconds_ahead(const replaying *replay, const kf_trial_job *job) {
    double seconds = replay->seconds - replay->seconds_before_line;
    double made = (double)job->times;
    double left = (double)replay->script.calls[replay->line].times - made;
    return seconds > 2 && made > 0 ? left * seconds / made : 0;
}

static void follow(const kf_trial *trial, void *context) {
    replaying *replay = context;
    const kf_build *build = trial->worker->plugins->build;
    uint64_t made = trial->worker->pulse->plugins->calls;
    double now = kf_watched_time();
    if (made > 0 && made < replay->calls && !trial->worker->setting_up) {
        replay->seconds += now - replay->last_look;
    }
    replay->last_look = now;
    if (made == 0 || trial->job->index != replay->line) {
        replay->line = trial->job->index;
        replay->seconds_before_line = replay->seconds;
    }
    kf_progress((double)made / (double)replay->calls, "replaying %s on %s",
                replay->path ? basename(replay->path) : "puzzles", build->label);
    if (replay->path && replay->seconds + seconds_ahead(replay, trial->job) > MOST_SECONDS) {
        give_up(replay, build);
    }
}

// In the sanitised process, and then in the plain one. Returns how many lines of the script it got
// to.
static int replay_on(replaying *replay, kf_build *build, const kf_judge_options *judge) {
    static const kf_flavour flavours[] = {KF_SANITISED, KF_TIMED};
    int lines = 0;
    for (int i = 0; i < KF_COUNT(flavours) && !build->verdict && !kf_interrupted(); i++) {
        kf_trial trial = kf_trial_open((kf_plugin){.build = build, .flavour = flavours[i]}, judge);
        trial.follow = follow;
        trial.context = replay;
        replay->last_look = kf_watched_time();
        replay->seconds_before_line = replay->seconds;
        kf_verify_in(&trial, &replay->script);
        lines = trial.cut_off ? trial.job->index : trial.job->index + 1;
        kf_trial_close(&trial);
    }
    kf_progress_clear();
    return lines;
}

static replaying replay_of(kf_script script, const char *path) {
    return (replaying){.script = script, .path = path, .calls = kf_total_calls(&script)};
}

int kf_replay(kf_build *build, const kf_script *script, const kf_judge_options *judge) {
    replaying unlimited = replay_of(*script, NULL);
    return replay_on(&unlimited, build, judge);
}

kf_saved_failures kf_load_saved_failures(void) {
    g_autoptr(GArray) saved = kf_load_saved(kf_save_path(KF_FAILURES_FOLDER));
    kf_saved_failures failures = {.files = (int)saved->len,
                                  .replays = g_new(replaying, saved->len)};
    kf_script lone = {0};
    for (guint i = 0; i < saved->len; i++) {
        kf_saved *file = &g_array_index(saved, kf_saved, i);
        if (kf_total_calls(&file->script) == 1) {
            kf_script_add(&lone, *file->script.calls);
        } else {
            failures.replays[failures.count++] = replay_of(file->script, file->path);
            file->script = (kf_script){0};
        }
    }
    if (lone.count) {
        failures.replays[failures.count++] = replay_of(lone, NULL);
    }
    return failures;
}

int kf_replay_saved(kf_build *build, kf_saved_failures *failures, const kf_judge_options *judge) {
    int lines = 0;
    for (int i = 0; i < failures->count; i++) {
        lines += replay_on(&failures->replays[i], build, judge);
    }
    return lines;
}

void kf_saved_failures_free(kf_saved_failures *failures) {
    for (int i = 0; i < failures->count; i++) {
        free(failures->replays[i].script.calls);
    }
    g_free(failures->replays);
}
