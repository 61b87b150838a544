// The branch counters of the sanitised plug-in.
//
// libFuzzer tells counts apart only roughly, and not at all from 128 up, so it is not drawn towards
// a full list or a long loop. Here each counter keeps its peak, the most that one call has added to
// it, with the puzzle that did so. Small steps from those puzzles climb higher.
#ifndef KF_PEAKS_H
#define KF_PEAKS_H

#include "search/sketch.h"

// A plug-in that has no counters has no peaks.
void kf_find_counters(const char *plugin);

// Call it after each call of the plug-in. True if the puzzle has raised a peak.
bool kf_look_for_peaks(const kf_sketch *sketch, bool opens);

// A puzzle near one that holds a peak. False if no loop has run yet.
bool kf_step_from_a_peak(kf_random *random, kf_sketch *sketch);

// Writes the counts for llvm-cov, unless the path is empty.
void kf_save_profile(const char *path);

#endif
