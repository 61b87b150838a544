#include "runner/trial.h"

#include "runner/call.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define REPLAYER "keyfit-replayer"

static void run_script(kf_trial_job *job) {
    for (int i = 0; i < job->count && job->spent < job->seconds; i++) {
        const kf_call *call = &job->calls[i];
        job->index = i;
        job->times = 0;
        kf_present(call);
        double before = kf_now();
        while (job->times < call->times) {
            bool opens = call->opens;
            if (call->varied) {
                kf_call variation = kf_variation(call, job->times);
                kf_present(&variation);
                opens = variation.opens;
            }
            job->times++;
            if (!kf_answers_rightly(0, opens)) {
                return;
            }
        }
        if (i == 0) {
            job->first_call_seconds = kf_now() - before;
        } else {
            job->spent += kf_now() - before;
        }
    }
    if (job->exits) {
        kf_finish();
        exit(KF_EXIT_OK);
    }
    kf_check_memory();
}

void kf_serve_trials(void *context) {
    kf_trial_job *job = context;
    kf_load(0);
    for (;;) {
        if (sem_wait(&job->go) == 0) {
            run_script(job);
            sem_post(&job->done);
        }
    }
}

bool kf_can_check_leaks(void) {
    static int works = -1;
    if (works < 0) {
        kf_worker *worker = kf_worker_new(&(kf_judge){.timeout = 1});
        kf_worker_start(worker, REPLAYER, &worker->shared, true);
        works = kf_worker_await(worker) == KF_FINISHED;
        kf_worker_free(worker);
        if (!works) {
            kf_note("leaks go unchecked: LeakSanitizer needs ptrace, which a debugger, strace or "
                    "the container denies it");
        }
    }
    return works;
}

kf_trial kf_trial_open(kf_plugin plugin, bool under_sanitizers, const kf_judge *judge) {
    kf_trial trial = {
        .worker = kf_worker_new(judge), .under_sanitizers = under_sanitizers, .seconds = INFINITY};
    trial.worker->pulse->check_leaks = under_sanitizers && kf_can_check_leaks();
    kf_worker_add(trial.worker, plugin);
    return trial;
}

void kf_trial_close(kf_trial *trial) {
    kf_worker_free(trial->worker);
    kf_unshare(&trial->shared);
}

static bool is_done(kf_trial_job *job) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += 1000000;
    until =
        (struct timespec){until.tv_sec + until.tv_nsec / 1000000000, until.tv_nsec % 1000000000};
    return sem_timedwait(&job->done, &until) == 0;
}

// After Ctrl-C, a run that does not end soon is cut off, and counts as having passed.
static const kf_failure *run(kf_trial *trial, const kf_call *calls, int count) {
    kf_trial_job *job = trial->job;
    kf_failure *seen = &trial->worker->pulse->seen.failure;
    memcpy(job->calls, calls, (size_t)count * sizeof(kf_call));
    job->count = count;
    job->seconds = trial->seconds;
    job->spent = job->first_call_seconds = 0;
    sem_post(&job->go);
    double cut_off = kf_now() + 0.5;
    for (bool done = false; !done;) {
        done = is_done(job);
        done |= kf_worker_poll(trial->worker) != KF_RUNNING;
        if (!done && trial->follow) {
            trial->follow(trial, trial->context);
        }
        trial->cut_off = !done && kf_interrupted() && kf_now() > cut_off;
        if (trial->cut_off) {
            kf_worker_kill(trial->worker);
            break;
        }
    }
    return seen;
}

static void start(kf_trial *trial, int count) {
    kf_worker_kill(trial->worker);
    kf_unshare(&trial->shared);
    trial->shared = kf_share(sizeof(kf_trial_job) + (size_t)count * sizeof(kf_call));
    trial->job = trial->shared.memory;
    sem_init(&trial->job->go, 1, 0);
    sem_init(&trial->job->done, 1, 0);
    if (trial->under_sanitizers) {
        kf_worker_start(trial->worker, REPLAYER, &trial->shared, true);
    } else {
        kf_worker_fork(trial->worker, kf_serve_trials, trial->job);
    }
}

const kf_failure *kf_try_afresh(kf_trial *trial, const kf_call *calls, int count) {
    start(trial, count);
    trial->job->exits = trial->under_sanitizers;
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
    made.calls[job->index].times = job->times ? job->times : 1;
    kf_call last = made.calls[job->index];
    if (last.varied) { // the call that failed stands by itself, so that it can be drawn
        made.calls[job->index].times--;
        if (last.times == 1) {
            made.count--;
        }
        kf_script_add(&made, kf_variation(&last, last.times - 1));
    }
    return made;
}
