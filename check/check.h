// Looking for each way in which a solution fails, on the smallest puzzle that shows it.
#ifndef KF_SOLUTIONS_CHECK
#define KF_SOLUTIONS_CHECK

#include "check/options.h"
#include "check/result.h"

// Call kf_catch_interrupts first. No process outlives this call. The result is to be freed.
// If its runtime proves too old, the solution is given a newer one.
kf_check_result *kf_check_solution(kf_solution *solution, const kf_check_options *options);

#endif
