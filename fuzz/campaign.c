#include "fuzz/campaign.h"

#include "fuzz/series.h"
#include "runner/saved.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

void kf_plan_worst_puzzles(kf_fuzz_plan *plan, bool with_users) {
    kf_known_puzzles known = kf_known_worst(NULL, with_users);
    plan->worst_count = kf_min(known.count, KF_MOST_WORST);
    for (int i = 0; i < plan->worst_count; i++) {
        plan->worst[i] = (kf_sketch){known.puzzles[i], kf_closest(&known.puzzles[i])};
    }
    free(known.puzzles);
}

typedef struct kf_watched_job {
    kf_shared shared;
    kf_fuzz_job *job; // that memory
    kf_worker *workers[KF_FLAVOURS];
    bool has_finished[KF_FLAVOURS];
} watched_job;

static void open_jobs(kf_campaign *campaign) {
    campaign->jobs = g_new0(watched_job, (size_t)campaign->plan->jobs);
    for (int index = 0; index < campaign->plan->jobs; index++) {
        watched_job *watched = &campaign->jobs[index];
        watched->shared = kf_share(sizeof(kf_fuzz_job));
        kf_fuzz_job *job = watched->job = watched->shared.memory;
        job->plan = *campaign->plan;
        job->index = index;
        job->baton = KF_SANITISED;
        for (kf_flavour flavour = 0; flavour < KF_FLAVOURS; flavour++) {
            sem_init(&job->wake[flavour], 1, 0);
            kf_plugin plugin = {.build = campaign->build, .flavour = flavour};
            watched->workers[flavour] = kf_worker_new(plugin, &campaign->judge);
        }
    }
}

// Each start of libFuzzer gets a seed of its own, and a file of its own for the counts.
static void prepare_libfuzzer(kf_campaign *campaign, kf_fuzz_job *job) {
    uint64_t first_seed = kf_random_next(&(kf_random){job->plan.seed});
    job->seed = (uint32_t)kf_random_next(&(kf_random){first_seed + campaign->starts++});
    if (campaign->profiles) {
        snprintf(job->profile, sizeof job->profile, "%s/%" PRIu64 ".profraw", campaign->profiles,
                 campaign->starts);
    }
}

// Workers are asked to stop, not killed, so that each looks for leaks and none leaves half a file
// in the corpus. One that is inside a call is writing none, and Ctrl-C does not wait for it.
static kf_worker_state poll_worker(kf_campaign *campaign, watched_job *watched,
                                   kf_flavour flavour) {
    kf_worker *worker = watched->workers[flavour];
    if (watched->has_finished[flavour]) {
        return KF_FINISHED;
    }
    if (!worker->pid) {
        if (flavour == KF_SANITISED) {
            prepare_libfuzzer(campaign, watched->job);
        }
        kf_worker_start(worker, KF_FUZZ_TASK, &watched->shared);
    }
    worker->pulse->stop = campaign->is_stopping;
    kf_worker_state state = kf_worker_poll(worker);
    watched->has_finished[flavour] = state == KF_FINISHED;
    if (kf_interrupted() && kf_is_in_call(worker->beats) && worker->seconds_in_call > 0.1) {
        campaign->build->in_doubt = true;
    }
    return state;
}

static void add_up(kf_campaign *campaign) {
    kf_tally tally = {.seconds = campaign->tally.seconds};
    for (int index = 0; index < campaign->plan->jobs; index++) {
        const kf_fuzz_job *job = campaign->jobs[index].job;
        tally.puzzles += kf_puzzles_played(job);
        tally.opened += job->opened;
        tally.sanitised += job->sanitised;
        tally.placements += job->puzzles[KF_SWEEP] / KF_SWEEP_GROUP;
    }
    campaign->tally = tally;
}

static bool is_time_up(const kf_campaign *campaign) {
    kf_tally tally = campaign->tally;
    double swept = (double)tally.placements / (double)KF_PLACEMENTS;
    bool would_finish_sweep = swept < 1 && tally.seconds < swept * campaign->most_seconds;
    return tally.seconds >= campaign->seconds && !would_finish_sweep;
}

static bool is_playing(const watched_job *watched) {
    const kf_worker *worker = watched->workers[watched->job->baton];
    return watched->job->sanitised > 0 && worker->pulse->seen.ready && !worker->setting_up;
}

static void pause_jobs(const kf_campaign *campaign, bool paused) {
    for (int index = 0; index < campaign->plan->jobs; index++) {
        kf_worker_pause(campaign->jobs[index].workers[KF_TIMED], paused);
        kf_worker_pause(campaign->jobs[index].workers[KF_SANITISED], paused);
    }
}

kf_worker *kf_campaign_run(kf_campaign *campaign) {
    if (!campaign->jobs) {
        open_jobs(campaign);
    }
    pause_jobs(campaign, false);
    double before = kf_watched_time();
    for (bool busy = true; busy && !campaign->build->in_doubt; kf_pool_wait()) {
        busy = false;
        bool playing = false;
        for (int index = 0; index < campaign->plan->jobs; index++) {
            watched_job *watched = &campaign->jobs[index];
            for (kf_flavour flavour = 0; flavour < KF_FLAVOURS; flavour++) {
                kf_worker_state state = poll_worker(campaign, watched, flavour);
                if (state == KF_FAILED) {
                    campaign->failed_job = watched->job;
                    pause_jobs(campaign, true);
                    add_up(campaign);
                    return watched->workers[flavour];
                }
                busy |= state == KF_RUNNING;
            }
            playing |= is_playing(watched);
        }
        add_up(campaign);
        double share = campaign->follow ? campaign->follow(campaign, campaign->context) : 1;
        double now = kf_watched_time();
        campaign->tally.seconds += playing ? share * (now - before) : 0;
        before = now;
        campaign->is_stopping |= is_time_up(campaign) || kf_interrupted();
    }
    return NULL;
}

kf_script kf_campaign_history(const kf_campaign *campaign, const kf_worker *failed) {
    kf_script script = {0};
    if (!failed->pulse->seen.ready) { // the log is still its predecessor's
        return script;
    }
    kf_call_log *log = &campaign->failed_job->logs[failed->plugins->flavour];
    uint64_t held = MIN(log->count - log->first, KF_CALLS_LOGGED);
    for (uint64_t number = log->count - held; number < log->count; number++) {
        const kf_logged_call *logged = kf_logged(log, number);
        kf_script_add(&script, (kf_call){.puzzle = kf_cells_of(&logged->puzzle),
                                         .at = logged->at,
                                         .opens = logged->opens,
                                         .times = logged->times});
    }
    return script;
}

uint64_t kf_campaign_position(const kf_campaign *campaign, const kf_worker *failed) {
    const kf_fuzz_job *job = campaign->failed_job;
    return failed->plugins->flavour == KF_TIMED ? job->puzzles[KF_LIBFUZZER] : job->sanitised;
}

void kf_campaign_end(kf_campaign *campaign) {
    for (int index = 0; campaign->jobs && index < campaign->plan->jobs; index++) {
        kf_worker_free(campaign->jobs[index].workers[KF_TIMED]);
        kf_worker_free(campaign->jobs[index].workers[KF_SANITISED]);
        kf_unshare(&campaign->jobs[index].shared);
    }
    g_clear_pointer(&campaign->jobs, g_free);
}
