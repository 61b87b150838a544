// Counting one build under callgrind.
#ifndef KF_CALLGRIND_H
#define KF_CALLGRIND_H

#include "bench/profile/counts.h"
#include "bench/profile/driver.h"

// If valgrind cannot run the code that this CPU does, the result has `why_stepped` and no counts;
// or it dies, where there are no single steps to turn to. It dies too if valgrind is missing.
kf_counts kf_count_by_callgrind(kf_build *build, const kf_profiled_calls *calls);

#endif
