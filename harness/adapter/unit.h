// The adapter for a file in C or C++ that was written for the judge. The file is never edited: it
// is included in a translation unit of ours, which renames its main and adds the function
//
//     bool kf_call_solution(const kf_grid *key, const kf_grid *lock);
#ifndef KF_UNIT_H
#define KF_UNIT_H

#include "plugin/compiler.h"

// The entry point, to be freed: a name, or in C++ perhaps CLASS.METHOD. `named` is what the user
// called it, or NULL.
char *kf_find_entry(kf_language_kind language, const char *path, const char *source,
                    const char *named);

// The instruction set that a C file asks for: as an implementation does, or by its entry's name.
kf_isa kf_isa_of_entry(const char *path, const char *source, const char *entry);

typedef struct {
    kf_language_kind language;
    const char *folder; // a scratch folder, in which the compiler must run
    const char *file;   // the name of the file's copy there
    const char *home;   // the folder of the original, where its own headers are
    const char *entry;

    // What kf_adapt_unit has found that the file needs.
    bool lenient;       // the standard headers, and the newest standard
    GString *stand_ins; // a sentence for each missing header
} kf_unit;

void kf_unit_clear(kf_unit *unit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(kf_unit, kf_unit_clear)

// Adds the unit and its include folders to a compiler's command.
void kf_add_unit(GStrvBuilder *command, const kf_unit *unit);

// Runs such a command. `output` gets what it printed, to be freed.
typedef bool kf_compile_fn(const kf_unit *unit, void *context, char **output);

// Writes the unit and compiles it, supplying what the file lacks until that works. NULL, or else
// the error for the user, to be freed.
char *kf_adapt_unit(kf_unit *unit, kf_compile_fn *compile, void *context);

// That error, from what a compiler printed.
char *kf_unit_error(const kf_unit *unit, const char *output);

#endif
