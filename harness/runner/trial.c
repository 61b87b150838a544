#include "runner/trial.h"

#include <math.h>
#include <string.h>

kf_trial kf_trial_open(kf_plugin plugin, const kf_judge_options *judge) {
    return (kf_trial){.worker = kf_worker_new(plugin, judge), .seconds = INFINITY};
}

void kf_trial_close(kf_trial *trial) {
    kf_worker_free(trial->worker);
    kf_unshare(&trial->shared);
}

// After Ctrl-C, a run that does not end soon is cut off, and counts as having passed.
static const kf_failure *run(kf_trial *trial, const kf_call *calls, int count) {
    kf_trial_job *job = trial->job;
    memcpy(job->calls, calls, (size_t)count * sizeof(kf_call));
    job->count = count;
    job->seconds = trial->seconds;
    job->spent = job->first_call_seconds = 0;
    kf_worker_request(trial->worker);
    double cut_off = kf_now() + 0.5;
    trial->cut_off = false;
    for (kf_pool_wait(); kf_worker_poll(trial->worker) == KF_RUNNING; kf_pool_wait()) {
        if (trial->follow) {
            trial->follow(trial, trial->context);
        }
        if (kf_interrupted() && kf_now() > cut_off) {
            trial->cut_off = true;
            kf_worker_kill(trial->worker);
            break;
        }
    }
    return &trial->worker->pulse->seen.failure;
}

static void start(kf_trial *trial, int count) {
    kf_worker_kill(trial->worker);
    kf_unshare(&trial->shared);
    trial->shared = kf_share(sizeof(kf_trial_job) + (size_t)count * sizeof(kf_call));
    trial->job = trial->shared.memory;
    kf_worker_start(trial->worker, KF_TRIAL_TASK, &trial->shared);
}

const kf_failure *kf_try_afresh(kf_trial *trial, const kf_call *calls, int count) {
    start(trial, count);
    trial->job->exits = true;
    return run(trial, calls, count);
}

const kf_failure *kf_try(kf_trial *trial, const kf_call *call) {
    if (!trial->worker->pid) {
        start(trial, 1);
    } else {
        trial->worker->pulse->seen.failure = (kf_failure){0};
    }
    return run(trial, call, 1);
}

kf_script kf_calls_made(const kf_trial *trial) {
    const kf_trial_job *job = trial->job;
    kf_script made = kf_script_copy(job->calls, job->index + 1);
    kf_call *last = &made.calls[job->index];
    last->times = job->times ? job->times : 1;
    if (last->varied) { // the call that failed stands by itself, so that it can be drawn
        last->times--;
        if (last->times == 0) {
            made.count--;
        }
        kf_script_add(&made, kf_variation(last, last->times));
    }
    return made;
}
