// Compiling one file of a build.
#ifndef KF_COMPILE_H
#define KF_COMPILE_H

#include "plugin/adapter/unit.h"
#include "plugin/build.h"

// One flavour of one build, as it is being made.
typedef struct {
    const kf_build *build;
    kf_flavour flavour;
    int layout;
    const char *headers, *impl; // the folders of keyfit.h and of the implementations
} kf_target;

// One file of a target.
typedef struct {
    kf_unit unit;
    const char *entry; // the check that it is to define, or ""
    kf_isa isa;
    bool is_callee;    // and not the build's own file
    bool takes_macros; // the user's -D and -U reach it
    GStrv extra;       // flags that come after the user's
} kf_compilation;

// What the preprocessor makes of it, to be freed; or NULL, after the compiler's messages.
char *kf_preprocess(const kf_target *target, kf_compilation *file);

// Each returns an object in the cache, or NULL. The compiler's messages, and ours, go to standard
// error. The padding goes first in a link, to move the code along for the target's layout.
const char *kf_compile(const kf_target *target, kf_compilation *file);
const char *kf_compile_padding(const kf_target *target);

// The object by which a sanitised plug-in shows the counts of its branches, for llvm-cov and for
// the fuzzer. NULL if the compiler cannot count: that takes clang with its profile run-time.
#define KF_COUNT_BRANCHES "-fprofile-instr-generate"
const char *kf_compile_counting(const kf_compiler *compiler);

// gcc aligns tight loops to 64 bytes, and so the whole of a file's code: padding that is linked
// ahead of it would be rounded up. So there it goes inside, and each layout is compiled afresh.
bool kf_pads_in_the_source(const kf_target *target);

bool kf_is_macro_flag(const char *flag); // -D or -U

// A profile belongs to the timed flavour. The sanitised one has other branches, and counts them
// for itself.
bool kf_flag_reaches(const char *flag, kf_flavour flavour);

#endif
