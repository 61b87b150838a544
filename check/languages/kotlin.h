// Solutions in Kotlin.
#ifndef KF_SOLUTIONS_LANGUAGES_KOTLIN
#define KF_SOLUTIONS_LANGUAGES_KOTLIN

#include "check/languages/solution.h"

extern const kf_language kf_kotlin;

#endif
