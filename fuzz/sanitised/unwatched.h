// The sanitised program under `fuzz --libfuzzer`, where libFuzzer's own flags rule, and no keyfit
// watches. libfuzzer.h is the side that starts it.
#ifndef KF_UNWATCHED_H
#define KF_UNWATCHED_H

#include "search/sketch.h"

// Call the first KF_BEFORE_LOADING. False if this is an ordinary worker.
bool kf_start_if_unwatched(char **argv, char **environment);
void kf_ready_unwatched(char **argv);

// Aborts on a failure, so that libFuzzer saves the input.
void kf_put_to_every_plugin(const kf_sketch *sketch);

#endif
