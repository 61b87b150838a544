// From a worker that failed to a verdict.
#ifndef KF_JUDGE_H
#define KF_JUDGE_H

#include "runner/trial.h"

// Tries the failure again in fresh processes. True if the build is at fault: it is then reported,
// and has its `verdict` set. False if the work should be tried again, as after one stall, and on
// Ctrl-C. Dies of a death that does not recur.
//
// `history` has the worker's latest calls, the unfinished one too, and is freed. It may be empty or
// cut short at the front, since their number is known.
bool kf_investigate(kf_worker *worker, kf_script history);

// Gives the build its verdict, and saves and reports the failure just as it is.
void kf_blame(const kf_failure *failure, const kf_judge_options *judge);

// Runs the script in that trial, afresh. A build that fails is reported and has its verdict set.
void kf_verify_in(kf_trial *trial, const kf_script *script);

// The same in a trial of its own, until the script ends or `seconds` have gone on calls. False if
// the build fails. Unless it is NULL, `seconds_a_call` gets what a call took, the first one aside.
bool kf_verify(kf_plugin plugin, const kf_script *script, double seconds,
               const kf_judge_options *judge, double *seconds_a_call);

#endif
