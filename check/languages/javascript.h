// Solutions in JavaScript.
#ifndef KF_SOLUTIONS_LANGUAGES_JAVASCRIPT
#define KF_SOLUTIONS_LANGUAGES_JAVASCRIPT

#include "check/languages/solution.h"

extern const kf_language kf_javascript;

#endif
