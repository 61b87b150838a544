// Solutions in C.
#ifndef KF_SOLUTIONS_LANGUAGES_C
#define KF_SOLUTIONS_LANGUAGES_C

#include "check/languages/solution.h"

extern const kf_language kf_c;

#endif
