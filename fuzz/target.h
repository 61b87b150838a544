// The checks that target.c compares with the reference.
#ifndef KF_TARGET_H
#define KF_TARGET_H

#include "puzzle/grid.h"

typedef struct {
    const char *name;
    kf_check_fn *check;
} kf_named_check;

// It ends with a zeroed entry.
extern kf_named_check kf_checks[];

#endif
