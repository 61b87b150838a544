// Solutions in Python.
#ifndef KF_SOLUTIONS_LANGUAGES_PYTHON
#define KF_SOLUTIONS_LANGUAGES_PYTHON

#include "check/languages/solution.h"

extern const kf_language kf_python;

#endif
