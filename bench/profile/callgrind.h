// Counting one build under callgrind.
#ifndef KF_CALLGRIND_H
#define KF_CALLGRIND_H

#include "bench/profile/calls.h"
#include "bench/profile/counts.h"

// If valgrind cannot run the code that this CPU does, this sets `why_stepped` and no counts; or it
// dies, where there are no single steps to fall back on. It dies too if valgrind is missing.
void kf_count_by_callgrind(kf_counts *counts, const kf_profile_calls *calls);

#endif
