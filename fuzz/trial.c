#include "trial.h"

#include "process.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

kf_trial kf_trial_open(const kf_build *build, double timeout) {
    kf_trial trial = {
        .job = kf_share(sizeof(kf_fuzz_job)), .channel = -1, .output = -1, .timeout = timeout};
    kf_fuzz_job *job = trial.job.memory;
    job->mode = KF_SERVE;
    job->count = 1;
    job->builds[0] = *build;
    job->allowance[0] = 1;
    return trial;
}

static void end_worker(kf_trial *trial) {
    kf_worker_kill(&trial->worker);
    if (trial->channel >= 0) {
        close(trial->channel);
        trial->channel = -1;
    }
}

void kf_trial_close(kf_trial *trial) {
    end_worker(trial);
    kf_unshare(&trial->job);
}

static void start_worker(kf_trial *trial) {
    int ends[2];
    end_worker(trial);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        kf_die("cannot open a channel to the fuzzing worker: %s", strerror(errno));
    }
    trial->worker = kf_fuzz_worker_start(&trial->job, trial->output, ends[1]);
    trial->channel = ends[0];
    close(ends[1]);
}

kf_symptom kf_try(kf_trial *trial, const kf_puzzle *puzzle) {
    kf_fuzz_job *job = trial->job.memory;
    if (!trial->worker.pid || trial->channel < 0) {
        start_worker(trial);
    }
    job->puzzle = *puzzle;
    job->symptom = (kf_symptom){0};
    char byte = 0;
    send(trial->channel, &byte, 1, MSG_NOSIGNAL);
    do {
        if (poll(&(struct pollfd){trial->channel, POLLIN, 0}, 1, 5) > 0) {
            if (read(trial->channel, &byte, 1) == 1) {
                break;
            }
            kf_sleep(0.0002); // it has closed the channel, and is about to end
        }
    } while (kf_fuzz_worker_poll(&trial->worker, job, trial->timeout) == KF_RUNNING);
    return job->symptom;
}

int kf_try_afresh(kf_trial *trial, const kf_puzzle *puzzles, int count, kf_symptom *symptom) {
    end_worker(trial);
    *symptom = (kf_symptom){0};
    int run = 0;
    while (run < count && symptom->kind == KF_NO_SYMPTOM && !(run > 0 && kf_interrupted())) {
        *symptom = kf_try(trial, &puzzles[run++]);
    }
    return run;
}

char *kf_try_aloud(kf_trial *trial, const kf_puzzle *puzzles, int count, kf_symptom *symptom) {
    kf_fuzz_job *job = trial->job.memory;
    int log = kf_memory_file();
    trial->output = log;
    job->explain = true;
    kf_try_afresh(trial, puzzles, count, symptom);
    end_worker(trial);
    job->explain = false;
    trial->output = -1;
    char *text = kf_memory_file_text(log);
    close(log);
    return text;
}
