#include "bench/timer/timer.h"

#include "runner/judge.h"

static kf_script latest_calls(const kf_climb_job *job) {
    kf_script script = {0};
    uint64_t end = job->measurements;
    for (uint64_t i = end > KF_CALLS_REMEMBERED ? end - KF_CALLS_REMEMBERED : 0; i < end; i++) {
        kf_script_add(&script, job->latest[i % KF_CALLS_REMEMBERED]);
    }
    return script;
}

// Has a plain worker run climber.c. If the build fails on the way, there are no finalists.
static kf_finalists climb(kf_build *build, const kf_workload *workload, const kf_session *session) {
    size_t known_size = (size_t)session->known.count * sizeof(kf_puzzle);
    kf_shared shared = kf_share(sizeof(kf_climb_job) + known_size);
    kf_climb_job *job = shared.memory;
    kf_plugin plugin = {.build = build, .flavour = KF_TIMED};
    kf_worker *worker = kf_worker_new(plugin, &session->conditions.judge);
    bool finished = false;
    while (!finished && !build->verdict && !kf_interrupted()) {
        *job = (kf_climb_job){.options = session->climb,
                              .key_size = workload->key_size,
                              .lock_size = workload->lock_size,
                              .known_count = session->known.count};
        for (int i = 0; i < job->known_count; i++) {
            job->known[i] = session->known.puzzles[i];
        }
        kf_worker_start(worker, KF_CLIMB_TASK, &shared);
        finished = kf_worker_await(worker) == KF_FINISHED;
        if (!finished) {
            kf_progress_clear();
            kf_investigate(worker, latest_calls(job));
        }
    }
    kf_finalists finalists = finished ? job->finalists : (kf_finalists){0};
    kf_worker_free(worker);
    kf_unshare(&shared);
    return finalists;
}

static void open_entry(kf_entry *entry, kf_workload *workload) {
    for (int stream = 0; stream < workload->count; stream++) {
        entry->streams[stream] = kf_open_timing(workload->count);
    }
    for (int i = 0; i < entry->finalists.count; i++) {
        entry->worst[i] = kf_open_timing(1);
        entry->finalist_lists[i] = kf_list_one(workload, &entry->finalists.puzzles[i]);
    }
}

kf_timer *kf_timer_open(kf_session *session, int index, double seconds) {
    kf_builds *builds = session->builds;
    kf_workload *workload = &session->workloads[index];
    kf_entry *entries = g_new0(kf_entry, (size_t)builds->count);
    kf_begin_lists(workload);
    for (int who = 0; who < builds->count && session->climb.most_known; who++) {
        kf_build *build = &builds->items[who];
        if (!build->verdict && !build->is_floor) {
            kf_progress((double)who / builds->count, "seeking the worst puzzle for %s",
                        build->label);
            entries[who].finalists = climb(build, workload, session);
        }
    }
    kf_await_lists(workload);
    for (int who = 0; who < builds->count; who++) {
        open_entry(&entries[who], workload);
    }
    kf_timer *timer = g_new(kf_timer, 1);
    *timer = (kf_timer){.builds = builds,
                        .plans = kf_plan_runs(builds, workload, &session->conditions, seconds),
                        .entries = entries,
                        .conditions = &session->conditions,
                        .workload = workload};
    return timer;
}

void kf_timer_close(kf_timer *timer) {
    for (int who = 0; who < timer->builds->count; who++) {
        kf_entry *entry = &timer->entries[who];
        for (int stream = 0; stream < timer->workload->count; stream++) {
            kf_close_timing(&entry->streams[stream]);
        }
        for (int i = 0; i < entry->finalists.count; i++) {
            kf_close_timing(&entry->worst[i]);
        }
    }
    kf_close_workload(timer->workload);
    g_free(timer->entries);
    g_free(timer->plans);
    g_free(timer);
}

int kf_slowest_finalist(const kf_entry *entry) {
    int slowest = -1;
    double longest = 0;
    for (int i = 0; i < entry->finalists.count; i++) {
        double ns = kf_time_of(&entry->worst[i], 1).estimate.value;
        if (ns > longest) {
            slowest = i;
            longest = ns;
        }
    }
    return slowest;
}
