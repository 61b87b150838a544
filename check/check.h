// Looking for each way in which a solution fails, on the smallest puzzle that shows it.
#ifndef KF_CHECK_STAGES_H
#define KF_CHECK_STAGES_H

#include "check/options.h"
#include "check/result.h"

// Call kf_catch_interrupts first. No process outlives this call. The result is to be freed, and
// its texts last as long as the solution.
// If its runtime proves too old, the solution is given a newer one. `suspect` is tried before all
// other puzzles, unless it is NULL.
kf_check_result *kf_check_solution(kf_solution *solution, const kf_check_options *options,
                                   const kf_puzzle *suspect);

#endif
