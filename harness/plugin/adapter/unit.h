// The adapter, by which `check` and the builds both take a C or C++ file as it is. The file is
// never edited. Where it needs help, it is included in a translation unit of ours, which supplies
// what it lacks. For a solution, that also renames its main and adds the function
//
//     bool kf_call_solution(const kf_grid *key, const kf_grid *lock);
#ifndef KF_UNIT_H
#define KF_UNIT_H

#include "plugin/compiler.h"

#define KF_CALLER "kf_call_solution"

// Its strings are interned.
typedef struct {
    kf_language_kind language;
    const char *file; // an absolute path; or a tidy file's name, in the compiler's current folder
    const char *home; // the folder of its own headers
    const char *call; // the solution: a name, or in C++ perhaps CLASS.METHOD. NULL if it has none.

    // What kf_adapt_unit has found that the file needs.
    const char *copy;    // a tidy one, in UTF-8, to compile in its place
    bool lenient;        // the standard headers, and the newest standard
    const char *missing; // headers that are taken to be empty, each followed by a line feed
} kf_unit;

// The flags of its language and standard.
const char *kf_dialect_of(const kf_unit *unit);

// Adds the unit, and the flags by which it finds its parts, to a compiler's command.
void kf_add_unit(GStrvBuilder *command, const kf_unit *unit);

// Runs such a command. `output` gets what it printed, to be freed.
typedef bool kf_compile_fn(const kf_unit *unit, void *context, char **output);

// Compiles the unit, supplying what the file lacks until that works. `output` gets the messages of
// that try, or else of the one that came closest, to be freed.
bool kf_adapt_unit(kf_unit *unit, kf_compile_fn *compile, void *context, char **output);

// Those messages from their first error on.
const char *kf_from_first_error(const char *output);

// Is that error the unit's, which cannot call the solution? It should have had this signature.
bool kf_blames_entry(const kf_unit *unit, const char *output);
const char *kf_signature_of_solution(kf_language_kind language);

// A line of text for each of its missing headers.
const char *kf_tell_of_missing_headers(const kf_unit *unit);

#endif
