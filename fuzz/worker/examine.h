// One call of an implementation, with everything that it may do wrong turned into a symptom.
#ifndef KF_EXAMINE_H
#define KF_EXAMINE_H

#include "job.h"

// Loads the job's builds and sets the traps.
void kf_examine_start(kf_fuzz_job *job);

// Lays the puzzle out for the calls that follow.
void kf_present(const kf_puzzle *puzzle);

// False, with the job's symptom set, on a wrong answer. Anything worse ends the process.
bool kf_examine(int who, bool expected);

#endif
