// The turns of the sweep and the bulk stage, which come between libFuzzer's puzzles.
#ifndef KF_TURNS_H
#define KF_TURNS_H

#include "fuzz/job.h"

// Puts to each timed build the puzzles that have fallen due. A failure ends the process.
void kf_take_turns(kf_fuzz_job *job);

// Is the budget in puzzles used up, once those that are due have been played?
bool kf_budget_is_dealt(const kf_fuzz_job *job);

#endif
