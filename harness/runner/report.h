// Telling the user of a failure.
#ifndef KF_REPORT_FAILURE_H
#define KF_REPORT_FAILURE_H

#include "runner/failure.h"

// What the build does: "says true; the rule says false".
kf_text kf_describe(const kf_failure *failure, const kf_judge *judge);

// Says that, and draws the calls. `saved` is the path of the failure's file, or empty.
void kf_report(const kf_failure *failure, const char *saved, const kf_judge *judge);

#endif
