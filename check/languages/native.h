// C and C++: the adapter's unit and the driver become a sanitised program and an optimised one.
#ifndef KF_NATIVE_H
#define KF_NATIVE_H

#include "check/languages/solution.h"

void kf_build_c(kf_solution *solution);
void kf_build_cpp(kf_solution *solution);

#endif
