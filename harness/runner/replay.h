// Putting stored calls to a build, in both of its processes.
#ifndef KF_REPLAY_H
#define KF_REPLAY_H

#include "runner/worker/failure.h"

// A build that fails is reported and has its verdict set. Returns how many lines it got to.
int kf_replay(kf_build *build, const kf_script *script, const kf_judge_options *judge);

typedef struct {
    int files;
    struct kf_replay *replays; // a file of several calls has its own; the lone puzzles share one
    int count;
} kf_saved_failures;

kf_saved_failures kf_load_saved_failures(void);
void kf_saved_failures_free(kf_saved_failures *failures);

// As kf_replay, for each. Dies, naming the file, if the calls of one would take over half a minute
// for all the builds so far.
int kf_replay_saved(kf_build *build, kf_saved_failures *failures, const kf_judge_options *judge);

#endif
