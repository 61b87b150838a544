// Solutions in Swift.
#ifndef KF_SOLUTIONS_LANGUAGES_SWIFT
#define KF_SOLUTIONS_LANGUAGES_SWIFT

#include "check/languages/solution.h"

extern const kf_language kf_swift;

#endif
