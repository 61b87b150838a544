// Solutions in C++.
#ifndef KF_SOLUTIONS_LANGUAGES_CPP
#define KF_SOLUTIONS_LANGUAGES_CPP

#include "check/languages/solution.h"

extern const kf_language kf_cpp;

#endif
