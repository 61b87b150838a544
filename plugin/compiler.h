// Turning one implementation into shared objects, which the workers load.
#ifndef KF_COMPILER_H
#define KF_COMPILER_H

#include "catalog.h"

typedef enum { KF_TIMED, KF_SANITISED, KF_COVERED } kf_flavour;

// A timed build is linked this many times, with its code 16 bytes further on in each, so that
// timings can average over its alignment.
enum { KF_LAYOUTS = 4 };

// The checkout's compiler, or once installed the first of $CC, clang, cc and gcc that is on PATH.
// Dies if there is none.
const char *kf_compiler(void);

// Its name and version, as in "clang 22.1.6".
kf_text kf_compiler_version(void);

const char *kf_flavour_name(kf_flavour flavour);
const char *kf_flavour_flags(kf_flavour flavour);

// Writes STEM-0.so and so on, and STEM.d. The compiler's messages, and ours, go to standard error.
bool kf_compile(const kf_build *impl, kf_flavour flavour, const char *stem);

#endif
