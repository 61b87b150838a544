// Java and Kotlin. A builder in check/drivers/ compiles the solution into solution.bin, and
// Serve.java serves that.
#ifndef KF_JVM_H
#define KF_JVM_H

#include "check/languages/solution.h"

void kf_build_java(kf_solution *solution);
void kf_build_kotlin(kf_solution *solution);

#endif
