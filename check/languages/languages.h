// The languages, and what those with a runtime share.
#ifndef KF_LANGUAGES_H
#define KF_LANGUAGES_H

#include "fetch.h"
#include "solution.h"

extern const kf_language kf_c, kf_cpp, kf_java, kf_python, kf_javascript;

// Asks the runtime to print its own path. That shows that it is recent enough, and goes round a
// version manager's shim, which is slow to start and may answer differently in another folder.
bool kf_runtime_on_path(const char *program, const char *flag, const char *script, kf_text *path);
bool kf_runtime_missing(kf_solution *solution, const char *what);
void kf_add_driver(kf_solution *solution, const char *driver);

#endif
