// The compiler and flags for a whole program, such as a solution with its driver. Unlike a plug-in,
// it carries the sanitizers' run-time itself.
#ifndef KF_PROGRAM_H
#define KF_PROGRAM_H

#include "plugin/compiler.h"

// The AddressSanitizer of older compilers dies as it starts, about one run in four on some kernels.
enum { KF_MOST_STARTS = 16 };

typedef struct {
    kf_compiler compiler;
    kf_language_kind language;
    bool sanitises;
} kf_program_compiler;

// For KF_C or KF_CXX: the first compiler whose sanitizers work, or else the first that there is.
// NULL if there is none; kf_compiler_names says which were looked for.
const kf_program_compiler *kf_find_program_compiler(kf_language_kind language);
const char *kf_compiler_names(kf_language_kind language);

// The compiler, and the flags of that flavour.
GStrvBuilder *kf_program_command(const kf_program_compiler *with, kf_flavour flavour);

// Writes a file for a compiler or a driver to read, or dies.
void kf_write_source(const char *folder, const char *name, const char *text);

#endif
