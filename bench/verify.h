// Nothing is timed before its answers have been checked.
#ifndef KF_VERIFY_H
#define KF_VERIFY_H

#include "judge.h"
#include "pool.h"

// Runs each pool in a worker, and then a quick round of the fuzzer's puzzles of all sizes. Sets
// each pool's pace. False if the build fails, which is reported.
bool kf_verify_pools(kf_build *build, const kf_pool *pools, int count, double timeout,
                     kf_pace *paces);

static inline kf_judge kf_bench_judge(double timeout) {
    return (kf_judge){timeout, KF_SHRINK_SECONDS, stderr};
}

#endif
