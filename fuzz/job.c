#include "fuzz/job.h"

#include "runner/worker/worker.h"

uint64_t kf_puzzles_played(const kf_fuzz_job *job) {
    return job->sanitised + job->puzzles[KF_SWEEP] + job->puzzles[KF_BULK];
}

uint64_t kf_puzzles_left(const kf_fuzz_job *job) {
    uint64_t most = job->plan.most_puzzles;
    uint64_t jobs = (uint64_t)job->plan.jobs;
    return most / jobs + ((uint64_t)job->index < most % jobs) - kf_puzzles_played(job);
}

uint64_t kf_series_seed(const kf_fuzz_job *job) {
    return kf_random_next(&(kf_random){~job->plan.seed});
}

void kf_await_baton(kf_fuzz_job *job, kf_flavour own) {
    while (job->baton != (int)own) {
        kf_await(&job->wake[own]);
    }
}

void kf_pass_baton(kf_fuzz_job *job, kf_flavour to) {
    job->baton = (int)to;
    sem_post(&job->wake[to]);
}
