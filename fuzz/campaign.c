#include "fuzz/campaign.h"

#include "fuzz/sweep.h"
#include "runner/known.h"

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

static kf_fuzz_job *job_of(const kf_campaign *campaign, int index) {
    return campaign->jobs[index].memory;
}

static void open_job(kf_campaign *campaign, int index) {
    campaign->jobs[index] = kf_share(sizeof(kf_fuzz_job));
    kf_fuzz_job *job = job_of(campaign, index);
    job->plan = *campaign->plan;
    job->index = index;
    job->turn = KF_SANITISED;
    for (kf_flavour flavour = 0; flavour < KF_FLAVOURS; flavour++) {
        sem_init(&job->wake[flavour], 1, 0);
        campaign->workers[index][flavour] =
            kf_worker_new((kf_plugin){campaign->build, flavour, 0}, &campaign->judge);
    }
}

static void start_worker(kf_campaign *campaign, int index, kf_flavour flavour) {
    kf_fuzz_job *job = job_of(campaign, index);
    if (flavour == KF_SANITISED) {
        kf_random seeds = {job->plan.seed};
        seeds.state = kf_random_next(&seeds) + campaign->starts++;
        job->seed = (uint32_t)kf_random_next(&seeds);
        if (campaign->profiles) {
            job->profile =
                kf_format("%s/%" PRIu64 ".profraw", campaign->profiles, campaign->starts);
        }
    }
    kf_worker_start(campaign->workers[index][flavour], KF_FUZZ_TASK, &campaign->jobs[index]);
}

// Workers are asked to stop, not killed, so that each looks for leaks and none leaves half a file
// in the corpus. One that is inside a call is writing none, and Ctrl-C does not wait for it.
static kf_worker_state poll_worker(kf_campaign *campaign, int index, kf_flavour flavour) {
    kf_worker *worker = campaign->workers[index][flavour];
    if (campaign->has_finished[index][flavour]) {
        return KF_FINISHED;
    }
    if (!worker->pid) {
        start_worker(campaign, index, flavour);
    }
    worker->pulse->stop = campaign->is_stopping;
    kf_worker_state state = kf_worker_poll(worker);
    campaign->has_finished[index][flavour] = state == KF_FINISHED;
    if (kf_interrupted() && kf_is_in_call(worker->beats) && worker->seconds_in_call > 0.1) {
        campaign->build->in_doubt = true;
    }
    return state;
}

static void add_up(kf_campaign *campaign) {
    kf_tally tally = {.seconds = campaign->tally.seconds};
    for (int index = 0; index < campaign->plan->jobs; index++) {
        const kf_fuzz_job *job = job_of(campaign, index);
        tally.puzzles += kf_puzzles_played(job);
        tally.opened += job->opened;
        tally.sanitised += job->sanitised;
        tally.placements += job->puzzles[KF_SWEEP] / 2;
    }
    campaign->tally = tally;
}

static bool is_time_up(const kf_campaign *campaign) {
    kf_tally tally = campaign->tally;
    double swept = (double)tally.placements / (double)KF_PLACEMENTS;
    return tally.seconds >= campaign->seconds &&
           (swept == 1 || tally.seconds >= swept * campaign->most_seconds);
}

static bool is_playing(const kf_campaign *campaign, int index) {
    const kf_fuzz_job *job = job_of(campaign, index);
    const kf_worker *worker = campaign->workers[index][job->turn];
    return job->sanitised > 0 && worker->pulse->seen.ready && !worker->setting_up;
}

static void pause_all(const kf_campaign *campaign, bool paused) {
    for (int index = 0; index < campaign->plan->jobs; index++) {
        for (kf_flavour flavour = 0; flavour < KF_FLAVOURS; flavour++) {
            kf_worker_pause(campaign->workers[index][flavour], paused);
        }
    }
}

kf_worker *kf_campaign_run(kf_campaign *campaign) {
    for (int index = 0; index < campaign->plan->jobs && !campaign->starts; index++) {
        open_job(campaign, index);
    }
    pause_all(campaign, false);
    double before = kf_watched_time();
    for (bool busy = true; busy && !campaign->build->in_doubt; kf_pool_wait()) {
        busy = false;
        bool playing = false;
        for (int index = 0; index < campaign->plan->jobs; index++) {
            for (kf_flavour flavour = 0; flavour < KF_FLAVOURS; flavour++) {
                kf_worker_state state = poll_worker(campaign, index, flavour);
                if (state == KF_FAILED) {
                    campaign->failed_job = index;
                    pause_all(campaign, true);
                    add_up(campaign);
                    return campaign->workers[index][flavour];
                }
                busy |= state == KF_RUNNING;
            }
            playing |= is_playing(campaign, index);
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
    kf_call_log *log = &job_of(campaign, campaign->failed_job)->logs[failed->plugins->flavour];
    uint64_t first = log->first;
    if (!failed->pulse->seen.ready) { // the log is still its predecessor's
        first = log->count;
    } else if (log->count - first > KF_CALLS_LOGGED) {
        first = log->count - KF_CALLS_LOGGED;
    }
    kf_script script = {0};
    for (uint64_t number = first; number < log->count; number++) {
        const kf_logged_call *logged = kf_logged(log, number);
        kf_script_add(&script, (kf_call){kf_cells_of(&logged->puzzle), logged->at, logged->opens,
                                         .times = logged->times});
    }
    return script;
}

uint64_t kf_campaign_position(const kf_campaign *campaign, const kf_worker *failed) {
    const kf_fuzz_job *job = job_of(campaign, campaign->failed_job);
    return failed->plugins->flavour == KF_TIMED ? job->puzzles[KF_LIBFUZZER] : job->sanitised;
}

void kf_campaign_end(kf_campaign *campaign) {
    for (int index = 0; index < campaign->plan->jobs && campaign->starts; index++) {
        for (kf_flavour flavour = 0; flavour < KF_FLAVOURS; flavour++) {
            kf_worker_free(campaign->workers[index][flavour]);
        }
        kf_unshare(&campaign->jobs[index]);
    }
}
