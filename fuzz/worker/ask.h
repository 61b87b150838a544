// What the three stages share: one call of a plug-in, written down first.
#ifndef KF_ASK_H
#define KF_ASK_H

#include "fuzz/job.h"

// Puts the puzzle that was presented last, which has that number in its stage, to the plug-in.
// False, with the failure recorded, unless it answers `opens`.
bool kf_put_to(kf_fuzz_job *job, int who, kf_stage stage, uint64_t number, bool opens);

// Ends the run, with no verdict, unless the reference too gives the puzzle that answer.
void kf_hold_to_reference(const kf_puzzle *puzzle, bool opens);

// What a plug-in is charged for calls that took so long. Tables that are built once are free.
double kf_charge_for(int who, double seconds);

#endif
