// Nothing is timed before its answers have been checked.
#ifndef KF_VERIFY_H
#define KF_VERIFY_H

#include "failure.h"
#include "workload.h"

// Calls each build, alone, on puzzles of the workloads and on the fuzzer's, of all sizes. One that
// fails is reported. `cost_ns` gets a rough time a call for each of the others.
void kf_verify_builds(kf_builds *builds, const kf_workload *workloads, int count,
                      const kf_judge *judge, double *cost_ns);

#endif
