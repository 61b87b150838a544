// bench with Google Benchmark's own flags.
#ifndef KF_HAND_OVER_H
#define KF_HAND_OVER_H

#include "bench/timer/session.h"

// Verifies the builds, and runs one keyfit-timer over all that are right, with these flags and the
// library's own output. Dies if the library refuses them or runs nothing, or if its output cannot
// be written. The file of --benchmark_out is replaced only by that of a whole run.
void kf_hand_over(kf_builds *builds, const kf_timing_options *options, GStrv flags);

// For a run that is not handed over: names each of the library's variables that is set.
void kf_note_library_variables(void);

#endif
