#include "runner/replay.h"

#include "base/array.h"
#include "base/files.h"
#include "plugin/places.h"
#include "runner/judge.h"

static const double MOST_SECONDS = 30; // for one saved file, over all the builds

typedef struct {
    const kf_script *script;
    const char *path; // of a saved file, which may not take too long; or NULL
    uint64_t calls;   // in all

    double seconds, last_look; // the first counts only calls, and no set-up
    int line;                  // of the script, that the present trial has reached
    double seconds_before_line;
} replay;

static _Noreturn void give_up(const replay *r, const kf_build *build) {
    kf_text path = kf_word_to_paste(r->path);
    kf_die("replaying the saved failure %s would take over %g s: it makes %s calls of each build.\n"
           "Replay it with no limit:  %s fuzz --only %s --replay %s\n"
           "To go on, move or delete it:  rm %s",
           r->path, MOST_SECONDS, kf_commas(r->calls).text, kf_command_word(),
           kf_word_to_paste(build->word.text).text, path.text, path.text);
}

// Only the repeats of one line are alike enough to be foretold, once they have run for a while.
static double seconds_ahead(const replay *r, const kf_trial_job *job) {
    double seconds = r->seconds - r->seconds_before_line;
    double made = (double)job->times;
    double left = (double)r->script->calls[r->line].times - made;
    return seconds > 2 && made > 0 ? left * seconds / made : 0;
}

static void follow(const kf_trial *trial, void *context) {
    replay *r = context;
    const kf_build *build = trial->worker->plugins->build;
    uint64_t made = trial->worker->pulse->seen.calls[0];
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

// Returns how many lines of the script it got to.
static int replay_on(replay *r, kf_plugin plugin, bool under_sanitizers, const kf_judge *judge) {
    kf_trial trial = kf_trial_open(plugin, under_sanitizers, judge);
    trial.follow = follow;
    trial.context = r;
    r->last_look = kf_watched_time();
    r->seconds_before_line = r->seconds;
    kf_verify_in(&trial, r->script);
    int lines = trial.cut_off ? trial.job->index : trial.job->index + 1;
    kf_trial_close(&trial);
    return lines;
}

static void replay_on_all(kf_builds *builds, replay r, int puzzles, const kf_judge *judge,
                          uint64_t *replayed) {
    static const struct {
        kf_flavour flavour;
        bool under_sanitizers;
    } ways[] = {{KF_SANITISED, true}, {KF_TIMED, false}, {KF_TIMED, true}};
    r.calls = kf_total_calls(r.script);
    for (int i = 0; i < builds->count && r.script->count; i++) {
        kf_build *build = &builds->items[i];
        int lines = 0;
        for (int way = 0; way < KF_COUNT(ways) && !build->verdict && !kf_interrupted(); way++) {
            if (build->plugins[ways[way].flavour][0]) {
                lines = replay_on(&r, (kf_plugin){build, ways[way].flavour, 0},
                                  ways[way].under_sanitizers, judge);
            }
        }
        replayed[i] += (uint64_t)kf_min(lines, puzzles);
    }
    kf_progress_clear();
}

void kf_replay(kf_builds *builds, const kf_script *script, int puzzles, const kf_judge *judge,
               uint64_t *replayed) {
    replay_on_all(builds, (replay){.script = script}, puzzles, judge, replayed);
}

bool kf_any_saved_failure(void) {
    int count = 0;
    free(kf_list_files(kf_save_path(KF_FAILURES_FOLDER).text, ".json", &count));
    return count > 0;
}

// A file of several calls needs a process of its own; the lone puzzles share one.
int kf_replay_saved(kf_builds *builds, const kf_judge *judge, uint64_t *replayed) {
    int count = 0;
    kf_saved *saved = kf_load_saved(kf_save_path(KF_FAILURES_FOLDER).text, &count);
    kf_script lone = {0};
    for (const kf_saved *file = saved; file < saved + count; file++) {
        const kf_script *script = &file->script;
        if (kf_total_calls(script) == 1) {
            kf_script_add(&lone, *script->calls);
        } else {
            replay limited = {.script = script, .path = file->path.text};
            replay_on_all(builds, limited, script->count, judge, replayed);
        }
        free(script->calls);
    }
    kf_replay(builds, &lone, lone.count, judge, replayed);
    free(lone.calls);
    free(saved);
    return count;
}
