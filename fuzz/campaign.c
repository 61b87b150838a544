#include "campaign.h"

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
    const kf_builds *builds = campaign->builds;
    time_t oldest = modified(&builds->items[0]);
    for (int who = 1; who < builds->count; who++) {
        time_t time = modified(&builds->items[who]);
        oldest = time < oldest ? time : oldest;
    }
    bool is_new[KF_MAX_BUILDS] = {0};
    int new_count = 0;
    for (int who = 0; who < builds->count; who++) {
        is_new[who] = builds->count <= 2 || !builds->items[who].shipped ||
                      modified(&builds->items[who]) > oldest + 1;
        new_count += is_new[who] && !campaign->retired[who];
    }
    for (int who = 0; who < builds->count; who++) {
        float allowance = ALLOWANCE;
        if (new_count) {
            allowance = is_new[who] ? ALLOWANCE + ALLOWANCE_FOR_NEW / (float)new_count
                                    : ALLOWANCE_BESIDE_NEW;
        }
        job->allowance[who] = campaign->retired[who] ? 0 : allowance;
    }
}

static void start_worker(kf_campaign *campaign, int slot) {
    if (!campaign->shared[slot].memory) {
        campaign->shared[slot] = kf_share(sizeof(kf_fuzz_job));
    }
    kf_fuzz_job *job = campaign->shared[slot].memory;
    kf_random seeds = {campaign->seed};
    seeds.state = kf_random_next(&seeds) + campaign->workers_started++;
    job->seed = (uint32_t)kf_random_next(&seeds);
    job->puzzle = (kf_puzzle){{.size = KF_MIN_SIZE}, {.size = KF_MIN_SIZE}}; // if loading fails
    job->mode = campaign->mode;
    job->most_puzzles = campaign->most_puzzles;
    job->corpus = kf_format("%s", campaign->corpus ? campaign->corpus : "");
    job->count = campaign->builds->count;
    job->has_optimised = campaign->optimised != NULL;
    for (int who = 0; who < job->count; who++) {
        job->builds[who] = campaign->builds->items[who];
        if (campaign->optimised) {
            job->builds[job->count + who] = campaign->optimised->items[who];
        }
    }
    share_time(campaign, job);
    campaign->workers[slot] = kf_fuzz_worker_start(&campaign->shared[slot], -1, -1);
}

static void add_up(kf_campaign *campaign) {
    campaign->puzzles = campaign->opened = 0;
    memset(campaign->tried, 0, sizeof campaign->tried);
    memset(campaign->sanitised, 0, sizeof campaign->sanitised);
    for (int slot = 0; slot < campaign->jobs; slot++) {
        const kf_fuzz_job *job = campaign->shared[slot].memory;
        for (int who = 0; job && who < job->count; who++) {
            uint64_t sanitised = job->tried[who];
            campaign->sanitised[who] += sanitised;
            campaign->tried[who] += sanitised + job->tried[job->count + who];
        }
        campaign->puzzles += job ? job->puzzles : 0;
        campaign->opened += job ? job->opened : 0;
    }
}

static kf_finding finding_in(const kf_campaign *campaign, const kf_fuzz_job *job) {
    int who = job->pulse.who;
    uint64_t end = job->symptom.kind == KF_BREAKS_LAW ? 0 : job->remembered;
    uint64_t first = end > KF_HISTORY ? end - KF_HISTORY : 0;
    bool optimised = who >= job->count;
    kf_finding finding = {
        .build = &(optimised ? campaign->optimised : campaign->builds)->items[who % job->count],
        .who = who % job->count,
        .optimised = optimised,
        .symptom = job->symptom,
        .calls = kf_allocate(end - first, sizeof(kf_puzzle))};
    for (uint64_t i = first; i < end; i++) {
        const kf_memento *memento = &job->history[i % KF_HISTORY];
        if (memento->tried_by[who / 8] >> who % 8 & 1) {
            finding.calls[finding.count++] = kf_decode(memento->bytes, KF_MAX_BYTES).puzzle;
        }
    }
    if (finding.count == 0) {
        finding.calls[finding.count++] = job->puzzle;
    }
    return finding;
}

static bool should_stop(const kf_campaign *campaign) {
    return campaign->elapsed >= campaign->seconds || kf_interrupted() ||
           !memchr(campaign->retired, false, (size_t)campaign->builds->count);
}

// Workers are asked to stop, not killed, so that none leaves half a file in the corpus. One that
// is inside a call is writing none, and Ctrl-C does not wait for it.
static bool tend(kf_campaign *campaign, int slot, kf_finding *finding) {
    kf_worker *worker = &campaign->workers[slot];
    kf_fuzz_job *job = campaign->shared[slot].memory;
    if (!worker->pid) {
        if (!should_stop(campaign) && (!job || job->puzzles < campaign->most_puzzles)) {
            start_worker(campaign, slot);
        }
        return false;
    }
    job->pulse.stop = should_stop(campaign);
    for (int who = 0; who < job->count; who++) {
        if (campaign->retired[who]) {
            job->allowance[who] = 0;
        }
    }
    if (kf_interrupted() && worker->still > 0.1) {
        kf_worker_kill(worker);
        return false;
    }
    if (kf_fuzz_worker_poll(worker, job, campaign->timeout) == KF_RUNNING ||
        job->symptom.kind == KF_NO_SYMPTOM ||
        (job->symptom.kind != KF_BREAKS_LAW && campaign->retired[job->pulse.who % job->count])) {
        return false;
    }
    *finding = finding_in(campaign, job);
    return true;
}

static bool is_playing(const kf_campaign *campaign) {
    for (int slot = 0; slot < campaign->jobs; slot++) {
        const kf_fuzz_job *job = campaign->shared[slot].memory;
        if (campaign->workers[slot].pid && job->playing) {
            return true;
        }
    }
    return false;
}

bool kf_campaign_next(kf_campaign *campaign, kf_finding *finding) {
    double before = kf_now();
    for (bool busy = true; busy; kf_sleep(0.002)) {
        double now = kf_now();
        campaign->elapsed += is_playing(campaign) ? now - before : 0;
        before = now;
        busy = false;
        for (int slot = 0; slot < campaign->jobs; slot++) {
            bool was_running = campaign->workers[slot].pid;
            if (tend(campaign, slot, finding)) {
                add_up(campaign);
                return true;
            }
            busy |= was_running || campaign->workers[slot].pid;
        }
        add_up(campaign);
        if (!campaign->quiet) {
            kf_progress(campaign->elapsed / campaign->seconds, "%s puzzles in %.0f s",
                        kf_commas(campaign->puzzles).text, campaign->elapsed);
        }
    }
    for (int slot = 0; slot < campaign->jobs; slot++) {
        if (campaign->shared[slot].memory) {
            kf_unshare(&campaign->shared[slot]);
        }
    }
    return false;
}
