// Telling the user of a failure.
#ifndef KF_REPORT_FAILURE_H
#define KF_REPORT_FAILURE_H

#include "runner/worker/failure.h"

// Says what the build does, and draws the calls. `saved` is the path of the failure's file, or
// NULL.
void kf_report(const kf_failure *failure, const char *saved, const kf_judge_options *judge);

#endif
