#include "fuzz/campaign.h"

#include "runner/known.h"
#include "runner/trial.h"

#include <inttypes.h>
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

// The files are read once, for the first job.
static void give_worst_puzzles(const kf_campaign *campaign, kf_fuzz_job *job) {
    const kf_fuzz_job *first = campaign->shared[0].memory;
    if (job != first) {
        job->worst_count = first->worst_count;
        memcpy(job->worst, first->worst, sizeof job->worst);
        return;
    }
    kf_known_puzzles known = kf_known_worst(NULL, campaign->for_user);
    job->worst_count = kf_min(known.count, KF_MOST_WORST);
    for (int i = 0; i < job->worst_count; i++) {
        job->worst[i] = (kf_sketch){known.puzzles[i], kf_closest(&known.puzzles[i])};
    }
    free(known.puzzles);
}

static void open_slot(kf_campaign *campaign, int slot) {
    kf_worker *worker = campaign->workers[slot] = kf_worker_new(&campaign->judge);
    worker->pulse->check_leaks = kf_can_check_leaks();
    for (int i = 0; i < campaign->builds.count; i++) {
        kf_build *build = &campaign->builds.items[i];
        kf_worker_add(worker, (kf_plugin){build, KF_SANITISED, 0}); // kf_sanitised_of(i)
        kf_worker_add(worker, (kf_plugin){build, KF_TIMED, 0});     // kf_timed_of(i)
    }
    memset(worker->pulse->watch_growth, campaign->for_user, sizeof worker->pulse->watch_growth);
    campaign->shared[slot] =
        kf_share(sizeof(kf_fuzz_job) + (size_t)worker->pulse->count * sizeof(kf_ledger));
    kf_fuzz_job *job = campaign->shared[slot].memory;
    job->mode = campaign->mode;
    job->series_seed = kf_random_next(&(kf_random){~campaign->seed});
    job->slot = slot;
    job->slots = campaign->jobs;
    job->most_puzzles = campaign->most_puzzles / (uint64_t)campaign->jobs;
    if ((uint64_t)slot < campaign->most_puzzles % (uint64_t)campaign->jobs) {
        job->most_puzzles++;
    }
    job->corpus = campaign->corpus;
    job->read_only_corpus = campaign->read_only_corpus;
    job->count = campaign->builds.count;
    give_worst_puzzles(campaign, job);
}

static void start_worker(kf_campaign *campaign, int slot) {
    kf_fuzz_job *job = campaign->shared[slot].memory;
    kf_random seeds = {campaign->seed};
    seeds.state = kf_random_next(&seeds) + campaign->workers_started++;
    job->seed = (uint32_t)kf_random_next(&seeds);
    job->playing = false;
    for (int who = 0; who < campaign->workers[slot]->pulse->count; who++) {
        job->ledgers[who].calls = 0;
    }
    if (campaign->profiles.text[0]) {
        job->profiles =
            kf_format("%s/%" PRIu64, campaign->profiles.text, campaign->workers_started);
    }
    share_time(campaign, job);
    kf_worker_start(campaign->workers[slot], "keyfit-fuzzer", &campaign->shared[slot], true);
}

static void add_to_tally(kf_tally *tally, const kf_fuzz_job *job, int build) {
    const kf_ledger *timed = &job->ledgers[kf_timed_of(build)];
    uint64_t sanitised = job->ledgers[kf_sanitised_of(build)].puzzles[KF_LIBFUZZER];
    uint64_t rounds = timed->puzzles[KF_LIBFUZZER];
    rounds = rounds > sanitised ? rounds : sanitised; // the sanitised one may have failed first
    tally->puzzles += rounds + timed->puzzles[KF_SWEEP] + timed->puzzles[KF_BULK];
    tally->sanitised += sanitised;
    tally->placements += timed->puzzles[KF_SWEEP] / 2;
}

static void add_up(kf_campaign *campaign) {
    campaign->puzzles = campaign->opened = 0;
    memset(campaign->tallies, 0, sizeof campaign->tallies);
    for (int slot = 0; slot < campaign->jobs; slot++) {
        const kf_fuzz_job *job = campaign->shared[slot].memory;
        for (int build = 0; build < job->count; build++) {
            add_to_tally(&campaign->tallies[build], job, build);
        }
        for (int stage = 0; stage < KF_STAGES; stage++) {
            campaign->puzzles += job->puzzles[stage];
        }
        campaign->opened += job->opened;
    }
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
    if (!worker->pid && (should_stop(campaign) || job->is_spent)) {
        return KF_FINISHED;
    }
    if (!worker->pid) {
        start_worker(campaign, slot);
    }
    worker->pulse->stop = should_stop(campaign);
    if (kf_interrupted() && kf_is_in_call(worker->beats) && worker->seconds_in_call > 0.1) {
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
    double before = kf_watched_time();
    for (bool busy = true; busy; kf_sleep(0.002)) {
        double now = kf_watched_time();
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
        if (campaign->for_user) {
            double done = fmax(campaign->elapsed / campaign->seconds,
                               (double)campaign->puzzles / (double)campaign->most_puzzles);
            kf_progress(done, "%s puzzles in %.0f s", kf_commas(campaign->puzzles).text,
                        campaign->elapsed);
        }
    }
    for (int slot = 0; slot < campaign->jobs; slot++) {
        kf_worker_free(campaign->workers[slot]);
        kf_unshare(&campaign->shared[slot]);
    }
    return -1;
}
