// What Java and Kotlin share.
#ifndef KF_SOLUTIONS_LANGUAGES_JVM
#define KF_SOLUTIONS_LANGUAGES_JVM

#include "check/languages/solution.h"

// The java of a JDK on PATH that is recent enough.
bool kf_jdk_on_path(kf_text *java);

// Runs a builder in check/drivers/, which leaves solution.bin, and sets the program
// that serves it. The libraries are class paths, for the builder and for the solution.
bool kf_build_for_jvm(kf_solution *solution, const char *java, const char *builder,
                      const char *builder_library, const char *library);

#endif
