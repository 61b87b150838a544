// From a worker that failed to a verdict. A build is blamed only for what it does with no other
// build in its process.
#ifndef KF_JUDGE_H
#define KF_JUDGE_H

#include "watch.h"

// The latest calls that the worker made of that plug-in, the unfinished one too. It may be empty
// or cut short at the front: the runner knows their number.
typedef kf_script kf_history_fn(void *context, int who);

// Finds the build at fault, reports it, and returns it with its `verdict` set. Returns NULL if the
// work should be tried again, as after one stall, and on Ctrl-C. Dies if no build is at fault.
kf_build *kf_investigate(kf_worker *worker, kf_history_fn *history, void *context);

// How far a script got, and the seconds that a call took, the first one aside.
typedef struct {
    int count;
    double seconds_a_call, first_call_seconds;
} kf_pace;

// Runs the script on one plug-in, alone, until it ends or `seconds` have gone on calls. False if
// the build fails, which is reported. `pace` may be NULL.
bool kf_verify(kf_plugin plugin, bool under_sanitizers, const kf_script *script, double seconds,
               const kf_judge *judge, kf_pace *pace);

#endif
