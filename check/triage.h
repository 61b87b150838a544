// Deciding what a failing call means: a note, a new fault, or a fault that is known.
#ifndef KF_CHECK_TRIAGE_H
#define KF_CHECK_TRIAGE_H

#include "check/checker.h"

// Tries a puzzle, and notes what it shows: a note, a fault, or nothing. A failure counts only if it
// is also one in isolation. `call` gets the outcome.
kf_check_verdict kf_triage(kf_checker *checker, kf_isolation isolation, const kf_puzzle *puzzle,
                           double limit, kf_counterexample *call);

// The same for a puzzle of the search, which is counted, and kept as a sample.
kf_check_verdict kf_triage_counted(kf_checker *checker, kf_isolation isolation,
                                   const kf_puzzle *puzzle, double limit, kf_counterexample *call);

// Keeps the call for the hints to study, if it is of use to them and there is room.
void kf_add_sample(kf_checker *checker, const kf_counterexample *call);

kf_symptom kf_symptom_of(const kf_checker *checker, const kf_counterexample *call);
bool kf_same_symptom(kf_symptom a, kf_symptom b);

// Has a fault shown on a lock that has holes?
bool kf_fails_with_holes(const kf_checker *checker);

#endif
