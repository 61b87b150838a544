#include "fuzz/job.h"

#include "reference/reference.h"
#include "runner/worker.h"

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

void kf_await_turn(kf_fuzz_job *job, kf_flavour own) {
    while (job->turn != (int)own) {
        kf_await(&job->wake[own]);
    }
}

void kf_pass_turn(kf_fuzz_job *job, kf_flavour to) {
    job->turn = (int)to;
    sem_post(&job->wake[to]);
}

void kf_hold_to_reference(const kf_puzzle *puzzle, bool opens) {
    if (kf_reference(&puzzle->key, &puzzle->lock) != opens) {
        kf_give_up("no verdict: keyfit's quick oracle disagrees with its reference, "
                   "which is a bug in keyfit");
    }
}
