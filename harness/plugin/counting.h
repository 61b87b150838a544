// Building the sanitised flavour so that it counts its branches, for llvm-cov and for the fuzzer.
#ifndef KF_COUNTING_H
#define KF_COUNTING_H

#include "plugin/build.h"

// keyfit's own sources are recorded under this folder, so that an install can find its copies.
#define KF_RECORDED_ROOT "/keyfit-source"

// Sets the flags for compiling the build's own file, and those for its link. Both stay empty if it
// cannot count: that takes clang with its profile run-time.
void kf_counting_flags(const kf_build *build, kf_argv *compiling, kf_argv *linking);

#endif
