// What a 64-bit ELF shared object holds.
#ifndef KF_SYMBOLS_H
#define KF_SYMBOLS_H

#include "base/process.h"

// The names that it exports, or else those that it needs.
kf_argv kf_dynamic_symbols(const char *path, bool defined);

// Has it anywhere to keep data from one call to the next?
bool kf_may_keep_state(const char *path);

#endif
