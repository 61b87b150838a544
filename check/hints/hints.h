// Gathering the evidence for hints, and an example for each fault that they tell apart.
#ifndef KF_CHECK_HINTS_H
#define KF_CHECK_HINTS_H

#include "check/checker.h"

// Adds the hints that further puzzles bear out, and a fault for any that has no example yet.
void kf_find_hints(kf_checker *checker);

#endif
