// Putting stored calls to builds, in every kind of process in which a failure may have been seen.
#ifndef KF_REPLAY_H
#define KF_REPLAY_H

#include "runner/failure.h"

// A build that fails is reported and has its verdict set. Adds to `replayed` the calls that each
// build got through, but no more than `puzzles`.
void kf_replay(kf_builds *builds, const kf_script *script, int puzzles, const kf_judge *judge,
               uint64_t *replayed);

// Is there a file in the folder of saved failures?
bool kf_any_saved_failure(void);

// The same for every saved failure. Returns their number. Dies, naming the file, if the calls of
// one would take over half a minute.
int kf_replay_saved(kf_builds *builds, const kf_judge *judge, uint64_t *replayed);

#endif
