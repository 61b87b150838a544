#include "timer.h"

#include "verify.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

kf_timer kf_timer_open(const kf_builds *builds, const kf_pool *pools, int pool_count,
                       bool in_pairs) {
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
    job->build_count = builds->count;
    for (int who = 0; who < builds->count; who++) {
        job->builds[who] = builds->items[who];
        job->judged[who] = !kf_is_floor(&builds->items[who]);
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

int kf_timer_run(kf_timer *timer, int process, double timeout, kf_text *how) {
    kf_timer_job *job = timer->job;
    job->process = process;
    job->wrong = false;
    // The pulse beats once a pass here, not once a call, which would be timed too.
    double longest_pass = 0;
    for (int i = 0; i < job->timing_count; i++) {
        longest_pass = fmax(longest_pass, job->timings[i].cost * job->timings[i].count);
    }
    kf_worker worker = kf_worker_start("keyfit-timer", &timer->shared, &job->pulse, -1, -1);
    if (kf_await(&worker, ceil(timeout + 10 * longest_pass), how) == KF_ENDED) {
        if (!job->wrong) {
            return -1;
        }
        *how = kf_format("gives a wrong answer");
    }
    kf_append(how, " while it is timed, though not when first checked: `fuzz` may show why");
    job->retired[job->pulse.who] = true;
    return job->pulse.who;
}
