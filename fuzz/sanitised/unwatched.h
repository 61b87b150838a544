// The sanitised program under `fuzz --libfuzzer`, where libFuzzer's own flags rule, and no keyfit
// watches. libfuzzer.h is the side that starts it.
#ifndef KF_UNWATCHED_H
#define KF_UNWATCHED_H

#include <stdbool.h>

// Call it KF_BEFORE_LOADING. False if this is an ordinary worker.
bool kf_start_if_unwatched(char **argv, char **environment);

// Loads the plug-ins, and sets the target's hooks. A failure aborts, so that libFuzzer saves the
// input.
void kf_ready_unwatched(char **argv);

#endif
