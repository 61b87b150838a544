// What a 64-bit ELF file holds.
#ifndef KF_SYMBOLS_H
#define KF_SYMBOLS_H

#include "plugin/build.h"

// Adds the names that a shared object or an object file offers to others, or else those
// that it needs. They are interned. Any other kind of file has none.
typedef enum { KF_DEFINED, KF_UNDEFINED } kf_symbol_kind;
void kf_add_symbols(GPtrArray *names, const char *path, kf_symbol_kind kind);

// Equal for two builds whose timed plug-ins load the same code and data, whatever their checks are
// called. To be freed.
char *kf_code_identity(const kf_build *build);

#endif
