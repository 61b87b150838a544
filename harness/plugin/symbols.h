#ifndef KF_SYMBOLS_H
#define KF_SYMBOLS_H

#include "process.h"

// The names that a 64-bit ELF shared object exports, or else those that it needs.
kf_argv kf_dynamic_symbols(const char *path, bool defined);

#endif
