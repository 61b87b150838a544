// What C and C++ share: building the solution with the driver.
#ifndef KF_SOLUTIONS_LANGUAGES_NATIVE
#define KF_SOLUTIONS_LANGUAGES_NATIVE

#include "check/languages/solution.h"

typedef struct {
    bool is_cpp;
    const char *prelude;   // for a file that does not compile as it stands
    const char *adapter;   // in harness/adapter/
    const char *signature; // for messages
} kf_dialect;

// `function` is an expression for the entry point.
bool kf_build_native(kf_solution *solution, const kf_dialect *dialect, const char *flags,
                     const char *function);

#endif
