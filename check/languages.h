// How each language is built. Each sets the solution's `program`, or else its `error`.
#ifndef KF_LANGUAGES_H
#define KF_LANGUAGES_H

#include "solution.h"

bool kf_build_c(kf_solution *solution, bool timed);
bool kf_build_cpp(kf_solution *solution, bool timed);
bool kf_build_java(kf_solution *solution, bool timed);
bool kf_build_python(kf_solution *solution, bool timed);
bool kf_build_javascript(kf_solution *solution, bool timed);

#endif
