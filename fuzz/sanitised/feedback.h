// What guides the search besides libFuzzer's own coverage: shapes and peaks.
#ifndef KF_FEEDBACK_H
#define KF_FEEDBACK_H

#include "search/sketch.h"

// Tells libFuzzer what kind of puzzle this is, so that it keeps one of each kind. Branch-free code
// covers the same lines whatever it is given.
void kf_report_shape(const kf_sketch *sketch, bool opens);

// libFuzzer tells counts apart only roughly, and not at all from 128 up, so it is not drawn towards
// a full list or a long loop. So each of the plug-in's branch counters, if it has any, keeps its
// peak: the most that one call has added to it, with the puzzle that did so.
void kf_find_counters(const char *plugin);

// Call it after each call of the plug-in. True if the puzzle has raised a peak.
bool kf_look_for_peaks(const kf_sketch *sketch, bool opens);

// A puzzle near one that holds a peak, which may climb higher. False if no loop has run yet.
bool kf_step_from_a_peak(kf_random *random, kf_sketch *sketch);

// Writes the counters for llvm-cov, unless the path is empty.
void kf_save_profile(const char *path);

#endif
