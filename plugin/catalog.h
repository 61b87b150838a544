// Which implementations there are. The folder impl/ is the only list.
#ifndef KF_CATALOG_H
#define KF_CATALOG_H

#include "text.h"

enum { KF_MAX_BUILDS = 256 };

typedef struct {
    const char *suffix, *title, *flags;
    bool builds, runs; // with this machine's compiler; on this CPU
} kf_isa;

typedef struct {
    char name[128];  // the file's name without ".c"; it defines kf_NAME
    char label[256]; // for output: the name, or the path where two files share a name
    char description[200];
    kf_text source;
    kf_text plugin; // set by kf_make_plugins
    bool shipped;   // one of keyfit's own files, not a path that the user gave
} kf_build;

typedef struct {
    kf_build *items;
    int count;
} kf_builds;

// The instruction set that the end of a name asks for.
kf_isa kf_isa_of(const char *name);

// impl/, or $KEYFIT_IMPL_DIR if that is set.
kf_text kf_impl_folder(void);

// Every C file directly in the folder, whether or not this CPU runs it.
kf_builds kf_builds_in(const char *folder);

// The implementation that a name or the path of a C file stands for; besides those in impl/ there
// are "reference", "kf_opens" and "read_floor". Dies on an unknown name, listing the known ones,
// and on one that this CPU cannot run.
kf_build kf_build_named(const char *word);

// Those in `only`, which is parted by commas; or all of impl/ if it is NULL. Any that this CPU
// cannot run are skipped with a note.
kf_builds kf_select(const char *only);

// If they are different files of one name, labels those that are not shipped by their paths.
void kf_tell_apart(kf_build *a, kf_build *b);

// Adds it unless the list has that file already. Returns its index.
int kf_builds_add(kf_builds *impls, const kf_build *impl);

// The word that selects this implementation in a command.
kf_text kf_impl_word(const kf_build *impl);

#endif
