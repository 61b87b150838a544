// From a worker that failed to a verdict. A build is blamed only for what it does with no other
// build in its process.
#ifndef KF_JUDGE_H
#define KF_JUDGE_H

#include "runner/trial.h"

// The latest calls that the worker made of that plug-in, the unfinished one too. It may be empty
// or cut short at the front: the runner knows their number.
typedef kf_script kf_history_fn(void *context, int who);

// Finds the build at fault, reports it, and returns it with its `verdict` set. Returns NULL if the
// work should be tried again, as after one stall, and on Ctrl-C. Dies if no build is at fault.
kf_build *kf_investigate(kf_worker *worker, kf_history_fn *history, void *context);

// Gives the build its verdict, and saves and reports the failure just as it is.
void kf_blame(const kf_failure *failure, const kf_judge *judge);

// Runs the script in that trial, afresh. A build that fails is reported and has its verdict set.
void kf_verify_in(kf_trial *trial, const kf_script *script);

// The same with no sanitizers, until the script ends or `seconds` have gone on calls. False if the
// build fails. Unless it is NULL, `seconds_a_call` gets what a call took, the first one aside.
bool kf_verify(kf_plugin plugin, const kf_script *script, double seconds, const kf_judge *judge,
               double *seconds_a_call);

#endif
