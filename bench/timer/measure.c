#include "bench/timer/measure.h"

#include "bench/timer/cores.h"
#include "bench/timer/plan.h"
#include "bench/timer/verify.h"

#include <math.h>

static const double MOST_SECONDS = 30; // for a cycle

kf_session *kf_session_open(kf_builds *builds, const kf_plan *plan) {
    kf_session *session = g_new0(kf_session, 1);
    kf_conditions *conditions = &session->conditions;
    session->plan = *plan;
    session->builds = builds;
    conditions->judge = (kf_judge){.timeout = plan->timeout, .shrink_seconds = 5, .out = stderr};
    conditions->latency = plan->latency;
    session->workloads = kf_make_workloads(&plan->workload, &session->count);
    kf_begin_lists(session->workloads);
    kf_verify_builds(builds, session->workloads, session->count, &conditions->judge,
                     session->cost_ns);
    if (plan->climb.most_known) {
        session->known = kf_known_worst(plan->climb.from, true);
    }
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    kf_core_choice cores = kf_choose_cores("/sys/devices", &allowed);
    conditions->cores = cores.set;
    session->kind_of_cores = cores.kind;
    sched_setaffinity(0, sizeof cores.set, &cores.set); // hyperfine's too
    return session;
}

void kf_session_close(kf_session *session) {
    for (int i = 0; i < session->count; i++) {
        kf_close_workload(&session->workloads[i]);
    }
    g_free(session->workloads);
    free(session->known.puzzles);
    g_free(session);
}

static void find_finalists(const kf_session *session, kf_timer *timer, int who) {
    kf_climb_options options = session->plan.climb;
    options.key_size = timer->workload->key_size;
    options.lock_size = timer->workload->lock_size;
    kf_entry *entry = &timer->entries[who];
    entry->finalists =
        kf_climb(&timer->builds->items[who], &session->known, &options, &session->conditions.judge);
}

static void open_entry(kf_entry *entry, kf_workload *workload) {
    for (int stream = 0; stream < workload->count; stream++) {
        kf_open_timing(&entry->streams[stream], workload->count);
    }
    for (int i = 0; i < entry->finalists.count; i++) {
        kf_open_timing(&entry->worst[i], 1);
        entry->finalist_lists[i] = kf_list_one(workload, &entry->finalists.puzzles[i]);
    }
}

static void cut_file_to(kf_timer *timer, double seconds) {
    double ns_a_puzzle = 0;
    for (int who = 0; who < timer->builds->count; who++) {
        ns_a_puzzle += (double)KF_FEWEST_PROCESSES * timer->entries[who].streams->cost_ns;
    }
    double puzzles = fmax(1e9 * seconds / ns_a_puzzle, 1);
    kf_cursor *list = &timer->workload->streams->timed;
    if (puzzles < list->count) {
        list->count = (int)puzzles;
        timer->cut_short = true;
    }
}

kf_timer *kf_timer_open(kf_session *session, int workload, double seconds) {
    kf_builds *builds = session->builds;
    kf_timer *timer = g_new(kf_timer, 1);
    *timer = (kf_timer){.builds = builds,
                        .entries = g_new0(kf_entry, (size_t)builds->count),
                        .conditions = &session->conditions,
                        .workload = &session->workloads[workload],
                        .kind_of_cores = session->kind_of_cores,
                        .turns = session->plan.short_turns ? KF_MOST_TURNS : KF_USUAL_TURNS};
    kf_begin_lists(timer->workload);
    for (int who = 0; who < builds->count && session->plan.climb.most_known; who++) {
        if (kf_is_timed(timer, who) && !builds->items[who].is_floor) {
            kf_progress((double)who / builds->count, "seeking the worst puzzle for %s",
                        builds->items[who].label);
            find_finalists(session, timer, who);
        }
    }
    kf_await_lists(timer->workload);
    for (int who = 0; who < builds->count; who++) {
        kf_progress((double)who / builds->count, "rehearsing %s", builds->items[who].label);
        open_entry(&timer->entries[who], timer->workload);
        kf_rehearse(timer, who);
    }
    if (kf_is_file_workload(timer->workload)) {
        cut_file_to(timer, seconds);
    }
    kf_plan_runs(timer);
    return timer;
}

void kf_timer_close(kf_timer *timer) {
    for (kf_entry *entry = timer->entries; entry < timer->entries + timer->builds->count; entry++) {
        for (int stream = 0; stream < timer->workload->count; stream++) {
            kf_close_timing(&entry->streams[stream]);
        }
        for (int i = 0; i < entry->finalists.count; i++) {
            kf_close_timing(&entry->worst[i]);
        }
    }
    kf_close_workload(timer->workload);
    g_free(timer->entries);
    g_free(timer);
}

void kf_measure(kf_timer *timer, int processes) {
    int sets = processes ? processes : KF_CYCLE;
    double end = processes ? INFINITY : kf_now() + MOST_SECONDS;
    while (timer->processes < sets && (timer->processes < KF_FEWEST_PROCESSES || kf_now() < end)) {
        kf_progress((double)timer->processes / sets, "timing in process %d", timer->processes + 1);
        kf_run_set(timer);
    }
    kf_progress_clear();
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
