#include "campaign.h"

#include "trial.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

// In multiples of the time spent making and judging puzzles. Fast implementations never use theirs
// up. The files that the user is working on split a much larger one, however slow they are, and the
// others then make do with less.
static const float ALLOWANCE = 0.4F;
static const float ALLOWANCE_BESIDE_NEW = 0.12F;
static const float ALLOWANCE_FOR_NEW = 6;

static time_t modified(const kf_build *build) {
    struct stat status = {0};
    stat(build->source.text, &status);
    return status.st_mtime;
}

// New files are those given by their path, those written well after the oldest, and those of a
// short list, which the user must have picked.
static void share_time(const kf_campaign *campaign, kf_fuzz_job *job) {
    const kf_builds *builds = &campaign->builds;
    time_t oldest = modified(&builds->items[0]);
    for (int i = 1; i < builds->count; i++) {
        time_t time = modified(&builds->items[i]);
        oldest = time < oldest ? time : oldest;
    }
    bool is_new[KF_MAX_BUILDS] = {0};
    int new_count = 0;
    for (int i = 0; i < builds->count; i++) {
        const kf_build *build = &builds->items[i];
        is_new[i] = builds->count <= 2 || build->by_path || modified(build) > oldest + 1;
        new_count += is_new[i] && !build->verdict;
    }
    for (int i = 0; i < builds->count; i++) {
        float allowance = ALLOWANCE;
        if (new_count) {
            allowance =
                is_new[i] ? ALLOWANCE + ALLOWANCE_FOR_NEW / (float)new_count : ALLOWANCE_BESIDE_NEW;
        }
        job->allowance[i] = isinf(campaign->seconds) ? INFINITY : allowance;
    }
}

static void open_slot(kf_campaign *campaign, int slot) {
    kf_worker *worker = campaign->workers[slot] = kf_worker_new(&campaign->judge);
    worker->pulse->check_leaks = kf_can_check_leaks();
    for (int i = 0; i < campaign->builds.count; i++) {
        kf_build *build = &campaign->builds.items[i];
        kf_worker_add(worker, (kf_plugin){build, campaign->flavour, 0}); // kf_sanitised_of(i)
        kf_worker_add(worker, (kf_plugin){build, KF_TIMED, 0});          // kf_timed_of(i)
    }
    memset(worker->pulse->watch_growth, isfinite(campaign->seconds),
           sizeof worker->pulse->watch_growth);
    campaign->shared[slot] = kf_share(sizeof(kf_fuzz_job));
    kf_fuzz_job *job = campaign->shared[slot].memory;
    job->mode = campaign->mode;
    job->most_puzzles = campaign->most_puzzles;
    job->corpus = campaign->corpus;
    job->read_only_corpus = campaign->read_only_corpus;
    job->count = campaign->builds.count;
}

static void start_worker(kf_campaign *campaign, int slot) {
    kf_fuzz_job *job = campaign->shared[slot].memory;
    kf_random seeds = {campaign->seed};
    seeds.state = kf_random_next(&seeds) + campaign->workers_started++;
    job->seed = (uint32_t)kf_random_next(&seeds);
    job->playing = false;
    job->remembered = 0;
    share_time(campaign, job);
    kf_worker_start(campaign->workers[slot], "keyfit-fuzzer", &campaign->shared[slot], true);
}

static void add_up(kf_campaign *campaign) {
    campaign->puzzles = campaign->opened = 0;
    memset(campaign->tried, 0, sizeof campaign->tried);
    for (int slot = 0; slot < campaign->jobs; slot++) {
        const kf_fuzz_job *job = campaign->shared[slot].memory;
        for (int who = 0; who < campaign->workers[slot]->pulse->count; who++) {
            campaign->tried[who] += job->tried[who];
        }
        campaign->puzzles += job->puzzles;
        campaign->opened += job->opened;
    }
}

kf_script kf_fuzz_history(void *context, int who) {
    const kf_fuzz_job *job = context;
    kf_script script = {0};
    uint64_t end = job->remembered;
    for (uint64_t i = end > KF_LONGEST_SCRIPT ? end - KF_LONGEST_SCRIPT : 0; i < end; i++) {
        const kf_past_call *past = &job->history[i % KF_LONGEST_SCRIPT];
        if (past->tried_by[who / 8] >> who % 8 & 1) {
            kf_sketch sketch = kf_decode(past->bytes, KF_MAX_BYTES);
            kf_script_add(&script, kf_call_from(past, &sketch.puzzle));
        }
    }
    return script;
}

static bool should_stop(const kf_campaign *campaign) {
    bool any_left = false;
    for (int i = 0; i < campaign->builds.count; i++) {
        any_left |= !campaign->builds.items[i].verdict;
    }
    return !any_left || campaign->elapsed >= campaign->seconds || kf_interrupted();
}

// Workers are asked to stop, not killed, so that each looks for leaks and none leaves half a file
// in the corpus. One that is inside a call is writing none, and Ctrl-C does not wait for it.
static kf_worker_state poll_worker(kf_campaign *campaign, int slot) {
    kf_worker *worker = campaign->workers[slot];
    const kf_fuzz_job *job = campaign->shared[slot].memory;
    if (!worker->pid && (should_stop(campaign) || job->puzzles >= campaign->most_puzzles)) {
        return KF_FINISHED;
    }
    if (!worker->pid) {
        start_worker(campaign, slot);
    }
    worker->pulse->stop = should_stop(campaign);
    if (kf_interrupted() && worker->beats % 2 && worker->still > 0.1) {
        worker->plugins[worker->who].build->in_doubt = true;
        kf_worker_kill(worker);
        return KF_FINISHED;
    }
    return kf_worker_poll(worker);
}

static bool is_playing(const kf_campaign *campaign) {
    for (int slot = 0; slot < campaign->jobs; slot++) {
        const kf_fuzz_job *job = campaign->shared[slot].memory;
        if (campaign->workers[slot]->pid && job->playing && !campaign->workers[slot]->setting_up) {
            return true;
        }
    }
    return false;
}

int kf_campaign_next(kf_campaign *campaign) {
    for (int slot = 0; slot < campaign->jobs; slot++) {
        if (!campaign->workers[slot]) {
            open_slot(campaign, slot);
        }
    }
    double before = kf_now();
    for (bool busy = true; busy; kf_sleep(0.002)) {
        double now = kf_now();
        campaign->elapsed += is_playing(campaign) ? now - before : 0;
        before = now;
        busy = false;
        for (int slot = 0; slot < campaign->jobs; slot++) {
            kf_worker_state state = poll_worker(campaign, slot);
            add_up(campaign);
            if (state == KF_FAILED) {
                return slot;
            }
            busy |= state == KF_RUNNING;
        }
        if (isfinite(campaign->seconds)) {
            kf_progress(campaign->elapsed / campaign->seconds, "%s puzzles in %.0f s",
                        kf_commas(campaign->puzzles).text, campaign->elapsed);
        }
    }
    for (int slot = 0; slot < campaign->jobs; slot++) {
        kf_worker_free(campaign->workers[slot]);
        kf_unshare(&campaign->shared[slot]);
    }
    return -1;
}
