// Which function of a C or C++ file is its check. The names are interned.
#ifndef KF_ADAPTER_ENTRY_H
#define KF_ADAPTER_ENTRY_H

#include "plugin/compiler.h"

#define KF_SOLUTION "solution"

// The text with _ for all but its letters and digits, and cut short enough for the name of a file.
const char *kf_identifier_of(const char *text);

// kf_my_idea for ideas/my-idea.c.
const char *kf_entry_named_after(const char *path);

// The checks that the code defines: any that is named after its file, then `solution`, then each
// kf_… function that takes two grids. A static one of those counts only if there is no other.
// The code may be a file's own text, or what the preprocessor makes of it.
GPtrArray *kf_checks_in(const char *code, const char *path);

bool kf_is_named_after(const char *function, const char *path);

// All the functions that the code defines, as a list for a message.
const char *kf_functions_in(const char *code);

// Outside its comments and strings.
bool kf_mentions(const char *code, const char *name);

// How the function is called in C++: as Solution.FUNCTION, if the code has that class and no free
// function of that name.
const char *kf_with_its_class(const char *function, const char *code);

// The instruction set that a file asks for: as kf_isa_of has it, or else by the name of its check.
kf_isa kf_isa_of_file(const char *path, const char *code, const char *check);

#endif
