// The exhaust command: every pair of one size. pairs.h says how they are shared out.
#ifndef KF_EXHAUST_H
#define KF_EXHAUST_H

#include "runner/worker/failure.h"

typedef struct {
    int key_size, lock_size;
    const char *only;
    const char *against; // the oracle
    int jobs;
    int shard, shards; // from 1
    kf_judge_options judge;
    bool json;
} kf_exhaust_options;

// Returns the exit status.
int kf_exhaust(const kf_exhaust_options *options);

#endif
