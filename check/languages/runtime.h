// Finding a language's runtime, and starting a driver with it.
#ifndef KF_SOLUTIONS_LANGUAGES_RUNTIME
#define KF_SOLUTIONS_LANGUAGES_RUNTIME

#include "check/languages/solution.h"

// Asks the runtime to print its own path. That shows that it is recent enough, and goes round a
// version manager's shim, which is slow to start and may answer differently in another folder.
bool kf_runtime_on_path(const char *program, const char *flag, const char *script, kf_text *path);

// Could these errors, or one that the solution catches, be due to the age of its runtime? `version`
// is as the driver gives it: "Node.js 18.20.4".
bool kf_runtime_is_too_old(const kf_solution *solution, const char *version, const char *errors);

// Puts a current runtime in the solution's `program`. False if none can be fetched, or it has that.
bool kf_renew_runtime(kf_solution *solution);

// Sets the solution's `error`, and returns false.
bool kf_runtime_missing(kf_solution *solution, const char *what);

// Adds the driver and its own arguments to the solution's `program`.
void kf_add_driver(kf_solution *solution, const char *driver);

#endif
