#include "job.h"

#include <sys/resource.h>

enum { SECONDS_TO_REPORT = 30 };

kf_worker kf_fuzz_worker_start(const kf_shared *job, int output, int channel) {
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
        kf_die("AddressSanitizer cannot start under a cap on address space: lift `ulimit -v`");
    }
    kf_fuzz_job *orders = job->memory;
    orders->symptom = (kf_symptom){0};
    orders->playing = orders->reporting = false;
    orders->remembered = 0;
    return kf_worker_start("keyfit-fuzzer", job, &orders->pulse, output, channel);
}

kf_worker_state kf_fuzz_worker_poll(kf_worker *worker, kf_fuzz_job *job, double timeout) {
    kf_worker_state state =
        kf_worker_poll(worker, timeout + (job->reporting ? SECONDS_TO_REPORT : 0));
    if (state == KF_RUNNING || job->symptom.kind != KF_NO_SYMPTOM) {
        return state;
    }
    if (job->trouble.text[0]) {
        kf_die("%s", job->trouble.text);
    }
    if (state == KF_HUNG) {
        job->symptom.kind = KF_HANGS;
    } else if (state == KF_CRASHED || (worker->status != 0 && job->pulse.beats > 0)) {
        // Between calls too: only a stray write by the last one called could have harmed us.
        job->symptom.kind = KF_CRASHES;
        snprintf(job->symptom.detail, sizeof job->symptom.detail, "%.100s",
                 kf_worker_ending(worker).text);
    } else if (worker->status != 0) {
        kf_die("the fuzzing worker could not start: %s", kf_worker_ending(worker).text);
    }
    return state;
}
