#include "bench/timer/measure.h"

#include "bench/timer/pilot.h"
#include "bench/timer/plan.h"
#include "bench/timer/settle.h"
#include "bench/timer/verify.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_RESTARTS = 3, USUAL_PROCESSES = 4 * KF_GROUP, MOST_PROCESSES = 12 * KF_GROUP };

// Another group is begun if it should end within this time, or the longer one on a disturbed
// machine.
static const double USUAL_SECONDS = 10;
static const double MOST_SECONDS = 30;

kf_session *kf_session_open(kf_builds *builds, const kf_plan *plan) {
    kf_session *session = kf_allocate(1, sizeof *session);
    session->plan = *plan;
    session->builds = builds;
    session->judge = (kf_judge){.timeout = plan->timeout, .shrink_seconds = 5, .out = stderr};
    session->workloads = kf_make_workloads(&plan->workload, &session->count);
    kf_verify_builds(builds, session->workloads, session->count, &session->judge, session->cost_ns);
    if (plan->climb.most_known) {
        session->known = kf_known_worst(plan->climb.from, true);
    }
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    session->cores = kf_choose_cores("/sys/devices", &allowed);
    sched_setaffinity(0, sizeof session->cores.set, &session->cores.set); // hyperfine's too
    return session;
}

void kf_session_close(kf_session *session) {
    for (int i = 0; i < session->count; i++) {
        kf_close_workload(&session->workloads[i]);
    }
    free(session->workloads);
    free(session->known.puzzles);
    free(session);
}

static void find_finalists(kf_session *session, kf_measurement *m) {
    kf_climb_options options = session->plan.climb;
    options.key_size = m->workload->key_size;
    options.lock_size = m->workload->lock_size;
    for (int who = 0; who < session->builds->count; who++) {
        kf_build *build = &session->builds->items[who];
        kf_entry *entry = &m->entries[who];
        if (!build->verdict && !build->is_floor) {
            kf_progress((double)who / session->builds->count, "seeking the worst puzzle for %s",
                        build->label);
            entry->finalists = kf_climb(build, &session->known, &options, &session->judge);
        }
        if (entry->finalists.count) {
            entry->finalist_stream =
                kf_stream_of("worst", entry->finalists.puzzles, entry->finalists.count);
        }
    }
}

static int puzzles_of_file_within(const kf_measurement *m, double seconds) {
    double ns_a_puzzle = 0;
    for (int who = 0; who < m->timer.builds->count; who++) {
        ns_a_puzzle += (double)KF_FEWEST_PROCESSES * m->entries[who].cost_ns[0];
    }
    double puzzles = fmax(1e9 * seconds / ns_a_puzzle, 1);
    return puzzles < m->workload->streams[0].list_length ? (int)puzzles : 0;
}

kf_measurement *kf_measurement_open(kf_session *session, int workload, double seconds) {
    kf_measurement *m = kf_allocate(1, sizeof *m);
    m->workload = &session->workloads[workload];
    m->timer = (kf_timer){.builds = session->builds,
                          .judge = &session->judge,
                          .cores = &session->cores,
                          .size = m->workload->largest_lock,
                          .pool = m->workload->pool,
                          .latency = session->plan.latency};
    m->entries = kf_allocate((size_t)session->builds->count, sizeof *m->entries);
    for (int who = 0; who < session->builds->count; who++) {
        m->entries[who].warming = 1;
        for (int i = 0; i < m->workload->count; i++) {
            m->entries[who].cost_ns[i] = session->cost_ns[who];
        }
    }
    kf_progress(0, "finding out how to time each build");
    kf_run_pilot(m);
    if (session->plan.climb.most_known) {
        find_finalists(session, m);
    }
    if (kf_is_file_workload(m->workload)) {
        m->file_limit = puzzles_of_file_within(m, seconds);
    }
    kf_plan_timing(m);
    return m;
}

void kf_measurement_close(kf_measurement *m) {
    for (int who = 0; who < m->timer.builds->count; who++) {
        kf_close_stream(&m->entries[who].finalist_stream);
    }
    kf_timer_clear(&m->timer);
    kf_close_workload(m->workload);
    free(m->entries);
    free(m);
}

static bool last_set_is_alone(const kf_timer *timer) {
    int last = timer->processes - 1;
    return last > 0 && kf_group_of(timer, last) != kf_group_of(timer, last - 1);
}

void kf_measure_once(kf_measurement *m) {
    do {
        kf_timer_run(&m->timer);
    } while (last_set_is_alone(&m->timer));
    if (m->timer.processes == KF_FEWEST_PROCESSES && !m->file_limit &&
        m->restarts < MOST_RESTARTS && kf_settle_longer(m)) {
        m->restarts++;
        kf_plan_timing(m);
    }
}

static bool is_disturbed(const kf_measurement *m) {
    for (int who = 0; who < m->timer.builds->count; who++) {
        if (!m->timer.builds->items[who].verdict &&
            kf_time_of(&m->timer, m->entries[who].series, m->workload->count).disturbed) {
            return true;
        }
    }
    return false;
}

static bool needs_another_process(const kf_measurement *m, double seconds_so_far) {
    int processes = m->timer.processes;
    if (processes < KF_FEWEST_PROCESSES) {
        return true;
    }
    if (processes % KF_GROUP) {
        return seconds_so_far < MOST_SECONDS;
    }
    double seconds_after_next = seconds_so_far * (processes + KF_GROUP) / processes;
    if (processes < USUAL_PROCESSES && seconds_after_next < USUAL_SECONDS) {
        return true;
    }
    return processes < MOST_PROCESSES && seconds_after_next < MOST_SECONDS && is_disturbed(m);
}

void kf_measure(kf_measurement *m, int processes) {
    m->timer.groups = processes / KF_GROUP + (processes % KF_GROUP > 1); // one left over joins in
    double began = kf_now();
    while (processes ? m->timer.processes < processes
                     : needs_another_process(m, kf_now() - began)) {
        double done = processes ? (double)m->timer.processes / processes
                                : (kf_now() - began) / (USUAL_SECONDS * 1.5);
        kf_progress(fmin(done, 1), "timing in process %d", m->timer.processes + 1);
        kf_measure_once(m);
    }
    kf_progress_clear();
}

int kf_slowest_finalist(const kf_measurement *m, int who) {
    const kf_entry *entry = &m->entries[who];
    int slowest = -1;
    double longest = 0;
    for (int i = 0; i < entry->finalists.count; i++) {
        kf_figure time = kf_time_of(&m->timer, &entry->finalist_series[i], 1);
        if (time.estimate.value > longest) {
            slowest = i;
            longest = time.estimate.value;
        }
    }
    return slowest;
}
