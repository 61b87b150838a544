// What a compilation read, and what it would have read had it been there.
#ifndef KF_INPUTS_H
#define KF_INPUTS_H

#include "base/process.h"

// Adds the files in `rule`, the compiler's list of inputs in Make's syntax; and for each header
// that they ask for, every place where a new file would be found. False if the list cannot be
// trusted.
bool kf_add_inputs(kf_argv *paths, const char *rule, const kf_argv *searched);

#endif
