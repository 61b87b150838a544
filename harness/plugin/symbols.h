// What a 64-bit ELF shared object holds.
#ifndef KF_SYMBOLS_H
#define KF_SYMBOLS_H

#include "plugin/build.h"

// The names that it exports, or else those that it needs.
kf_argv kf_dynamic_symbols(const char *path, bool defined);

// Equal for two builds whose timed plug-ins load the same code and data, whatever their checks are
// called. To be freed.
char *kf_code_identity(const kf_build *build);

#endif
