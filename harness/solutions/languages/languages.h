// The languages, and what some of them share.
#ifndef KF_LANGUAGES_H
#define KF_LANGUAGES_H

#include "fetch.h"
#include "solution.h"

extern const kf_language kf_c, kf_cpp, kf_java, kf_javascript, kf_kotlin, kf_python, kf_swift;

// Ends with NULL.
extern const kf_language *const kf_languages[];

// A function's definition in the languages that descend from C. In a call that is a condition,
// another parenthesis comes before the brace.
#define KF_C_LIKE_DEFINITION "\\b@ *\\(([^;{}()]|\n)*\\)([^;{}()=]|\n)*\\{"

// ---- runtime.c

// Asks the runtime to print its own path. That shows that it is recent enough, and goes round a
// version manager's shim, which is slow to start and may answer differently in another folder.
bool kf_runtime_on_path(const char *program, const char *flag, const char *script, kf_text *path);
bool kf_runtime_missing(kf_solution *solution, const char *what);
void kf_add_driver(kf_solution *solution, const char *driver);

// ---- java.c

// The java of a JDK on PATH that is recent enough.
bool kf_jdk_on_path(kf_text *java);

// Runs a builder in harness/solutions/drivers/, which leaves solution.bin, and sets the program
// that serves it. The libraries are class paths, for the builder and for the solution.
bool kf_build_for_jvm(kf_solution *solution, const char *java, const char *builder,
                      const char *builder_library, const char *library);

// ---- native.c

typedef struct {
    bool is_cpp;
    const char *prelude;   // for a file that does not compile as it stands
    const char *adapter;   // in harness/solutions/drivers/
    const char *signature; // for messages
} kf_dialect;

// `function` is an expression for the entry point.
bool kf_build_native(kf_solution *solution, const kf_dialect *dialect, const char *flags,
                     const char *function);

#endif
