// The list of the languages.
#ifndef KF_SOLUTIONS_LANGUAGES_LANGUAGES
#define KF_SOLUTIONS_LANGUAGES_LANGUAGES

#include "check/languages/solution.h"

// Ends with NULL.
extern const kf_language *const kf_languages[];

#endif
