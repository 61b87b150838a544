// Python and JavaScript: finding a runtime, and replacing one that proves too old.
#ifndef KF_RUNTIME_H
#define KF_RUNTIME_H

#include "check/languages/solution.h"

// From PATH, or else fetched; NULL if there is none. Once found, it is not looked for again.
const char *kf_find_python(bool wants_numpy);
const char *kf_find_node(void);

void kf_build_python(kf_solution *solution);
void kf_build_javascript(kf_solution *solution);

// Sets the solution's `error`.
void kf_runtime_missing(kf_solution *solution, const char *what);

// Could these errors, or one that the solution catches, be due to the age of its runtime? `version`
// is as the driver gives it, "Node.js 18.20.4", or NULL.
bool kf_runtime_is_too_old(const kf_solution *solution, const char *version, const char *errors);

// Puts a current runtime in the solution's `program`. False if none can be fetched, or it has that.
bool kf_renew_runtime(kf_solution *solution);

#endif
