// Nothing is timed before its answers have been checked.
#ifndef KF_VERIFY_H
#define KF_VERIFY_H

#include "bench/timer/workload.h"
#include "runner/failure.h"

// Makes the plug-ins, and says if two are the same. Then calls each build, alone, on the saved
// failures, on puzzles of the workloads, and on the fuzzer's, of all sizes. One that fails is
// reported. `cost_ns` gets a rough time a call for each.
void kf_verify_builds(kf_builds *builds, const kf_workload *workloads, int count,
                      const kf_judge *judge, double *cost_ns);

#endif
