#include "timer.h"

#include "verify.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

kf_timer kf_timer_open(const kf_builds *builds, const kf_pool *pools, int pool_count, bool in_pairs,
                       double timeout) {
    kf_timer timer = {.starts = kf_allocate((size_t)pool_count, sizeof(int))};
    int total = 0;
    for (int i = 0; i < pool_count; i++) {
        timer.starts[i] = total;
        total += pools[i].count;
    }
    timer.shared = kf_share(sizeof(kf_timer_job) + (size_t)total * (sizeof(kf_puzzle) + 1));
    kf_timer_job *job = timer.job = timer.shared.memory;
    job->in_pairs = in_pairs;
    job->puzzle_count = total;
    kf_judge judge = kf_bench_judge(timeout);
    timer.worker = kf_worker_new(&judge);
    for (int who = 0; who < builds->count; who++) {
        kf_worker_add(timer.worker, (kf_plugin){&builds->items[who], KF_TIMED, 0});
    }
    for (int i = 0; i < pool_count; i++) {
        size_t count = (size_t)pools[i].count;
        if (count) {
            memcpy(job->puzzles + timer.starts[i], pools[i].puzzles, count * sizeof(kf_puzzle));
            memcpy(kf_answers_in(job) + timer.starts[i], pools[i].opens, count);
        }
    }
    return timer;
}

void kf_timer_close(kf_timer *timer) {
    kf_worker_free(timer->worker);
    kf_unshare(&timer->shared);
    free(timer->starts);
}

int kf_timer_add(kf_timer *timer, int who, int pool, int count, double cost) {
    kf_timer_job *job = timer->job;
    for (int i = 0; i < job->timing_count && !job->in_pairs; i++) {
        const kf_timing *known = &job->timings[i];
        if (known->who == who && known->first == timer->starts[pool] && known->count == count) {
            return i;
        }
    }
    job->timings[job->timing_count] = (kf_timing){who, timer->starts[pool], count, cost, 0};
    return job->timing_count++;
}

static kf_script timed_puzzles(void *context, int who) {
    kf_timer_job *job = context;
    kf_script script = {0};
    for (const kf_timing *t = job->timings; t < job->timings + job->timing_count; t++) {
        for (int i = t->first; t->who == who && i < t->first + t->count; i++) {
            kf_script_add(&script,
                          (kf_call){job->puzzles[i], .opens = kf_answers_in(job)[i], .times = 1});
        }
    }
    return script;
}

bool kf_timer_run(kf_timer *timer, int process) {
    kf_timer_job *job = timer->job;
    kf_worker *worker = timer->worker;
    job->process = process;
    // The pulse beats once a pass here, not once a call, which would be timed too.
    for (int i = 0; i < job->timing_count; i++) {
        worker->slack = fmax(worker->slack, 10 * job->timings[i].cost * job->timings[i].count);
    }
    // Over KF_LAYOUTS² processes, two builds meet in every pair of layouts.
    for (int who = 0; who < worker->pulse->count; who++) {
        worker->plugins[who].layout = (process + who * (process / KF_LAYOUTS)) % KF_LAYOUTS;
    }
    kf_worker_start(worker, "keyfit-timer", &timer->shared, false);
    if (kf_worker_await(worker) == KF_FINISHED) {
        return true;
    }
    kf_investigate(worker, timed_puzzles, job);
    return false;
}
