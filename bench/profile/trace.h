// From the addresses of a trace to counts by object, function and line.
#ifndef KF_TRACE_H
#define KF_TRACE_H

#include "bench/profile/counts.h"
#include "bench/profile/steps.h"

// Those of its first calls. Dies if there is no tool to read debug information.
kf_counts kf_counts_of_trace(kf_build *build, const kf_trace *trace, int calls);

#endif
