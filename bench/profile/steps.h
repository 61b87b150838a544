// Running one build an instruction at a time, under ptrace.
#ifndef KF_STEPS_H
#define KF_STEPS_H

#include "bench/profile/calls.h"
#include "bench/profile/trace.h"

// Single steps work nowhere else.
#ifdef __x86_64__
#define KF_ON_X86_64 true
#else
#define KF_ON_X86_64 false
#endif

// Steps through 1, 2, 4… of the rounds or all of them: as many as should fit a budget of that many
// instructions. A slow first round, or a costly puzzle, is cut short at twice the budget. Dies if
// the run fails.
kf_trace kf_step_through(const kf_build *build, const kf_profile_calls *calls, int budget);

#endif
