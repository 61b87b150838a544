// The `findings` of a solution in C, C++, Java or Kotlin, whose driver does not read its source.
#ifndef KF_FINDINGS_H
#define KF_FINDINGS_H

#include "check/languages/solution.h"

void kf_scan_globals(kf_solution *solution);

// `entry` is the function that is called: NAME, or CLASS.NAME.
void kf_scan_definitions(kf_solution *solution, const char *entry);

#endif
