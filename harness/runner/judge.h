// From a worker that failed to a verdict. A build is blamed only for what it does with no other
// build in its process.
#ifndef KF_JUDGE_H
#define KF_JUDGE_H

#include "runner/watch.h"

// The latest calls that the worker made of that plug-in, the unfinished one too. It may be empty
// or cut short at the front: the runner knows their number.
typedef kf_script kf_history_fn(void *context, int who);

// Finds the build at fault, reports it, and returns it with its `verdict` set. Returns NULL if the
// work should be tried again, as after one stall, and on Ctrl-C. Dies if no build is at fault.
kf_build *kf_investigate(kf_worker *worker, kf_history_fn *history, void *context);

// Gives the build its verdict, and saves and reports the failure just as it is.
void kf_blame(const kf_failure *failure, const kf_judge *judge);

// How far a script got, and the seconds that a call took, the first one aside.
typedef struct {
    int count;
    double seconds_a_call, first_call_seconds;
} kf_script_timing;

// Runs the script on one plug-in, alone, until it ends or `seconds` have gone on calls. False if
// the build fails, which is reported. `timing` may be NULL.
bool kf_verify(kf_plugin plugin, bool under_sanitizers, const kf_script *script, double seconds,
               const kf_judge *judge, kf_script_timing *timing);

#endif
