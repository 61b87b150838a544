// The branches that a build took, as llvm-cov reads them from its sanitised flavour's counters.
// Those are of its own file, and of what it ran in its headers; its callees have none.
#ifndef KF_COVERAGE_H
#define KF_COVERAGE_H

#include "plugin/build.h"

typedef struct {
    const char *file; // without its folder
    int line;
    const char *text;             // of that line
    bool never_true, never_false; // both, if it was never reached
} kf_missed_branch;

typedef struct {
    int taken, branches;      // a condition has two: true and false
    kf_missed_branch *missed; // to be freed, but not its texts; those reached come first
    int missed_count;
    const char *why_none; // empty, unless there is no coverage to be had
} kf_coverage;

// From the profiles in that folder.
kf_coverage kf_coverage_of(const kf_build *build, const char *folder);

#endif
