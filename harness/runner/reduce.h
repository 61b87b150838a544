// Confirming a failure in a fresh process, and making it as small as it can be.
#ifndef KF_REDUCE_H
#define KF_REDUCE_H

#include "runner/worker/failure.h"

// Does the build fail in a fresh process, on some of these calls? If so, they and what
// happened become the failure.
bool kf_confirm(kf_failure *failure, const kf_judge_options *judge);

// Drops the earlier calls that a confirmed failure does not need, and shrinks its puzzles.
void kf_reduce(kf_failure *failure, const kf_judge_options *judge);

#endif
