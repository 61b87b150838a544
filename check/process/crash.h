#ifndef KF_CRASH_H
#define KF_CRASH_H

#include "check/languages/solution.h"

// What matters in a dead process's standard error, to be freed: of a sanitizer's report, the cause
// and the solution's own frames; of anything else, the last lines. `language` may be NULL.
char *kf_crash_summary(const kf_language *language, const char *errors);

#endif
