// The branch counters of the sanitised plug-ins.
//
// libFuzzer tells counts apart only roughly, and not at all from 128 up, so it is not drawn towards
// a full list or a long loop. Here each counter keeps its peak, the most that one call has added to
// it, with the puzzle that did so. Small steps from those puzzles climb higher.
#ifndef KF_PEAKS_H
#define KF_PEAKS_H

#include "fuzz/job.h"

// Call it once the build's sanitised plug-in is loaded. One that has no counters is passed over.
void kf_find_counters(int build);

// Call it after each call of that plug-in.
void kf_look_for_peaks(int build, const kf_past_round *round);

// A puzzle near one that holds a peak. False if no loop has run yet.
bool kf_step_from_a_peak(kf_random *random, kf_sketch *sketch);

// Writes the counts for llvm-cov: of every build, or only of those that have a new peak.
void kf_save_profiles(const kf_fuzz_job *job, bool of_all);

#endif
