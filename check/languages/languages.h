// All that keyfit knows of each language, as data.
#ifndef KF_LANGUAGES_H
#define KF_LANGUAGES_H

#include "check/languages/solution.h"

extern const kf_language kf_c, kf_cpp, kf_java, kf_javascript, kf_kotlin, kf_python, kf_swift;

// Ends with NULL.
extern const kf_language *const kf_languages[];

#endif
