// A build is a source, at a revision, with a compiler and flags. It is written as one word:
// SOURCE[@REVISION][:WORD]…
#ifndef KF_BUILD_H
#define KF_BUILD_H

#include "compiler.h"

enum { KF_MAX_BUILDS = 256 };

// A timed build is linked this many times, with its code 16 bytes further on in each, so that
// timings can average over its alignment.
enum { KF_LAYOUTS = 4 };

typedef struct {
    char name[128];  // it defines kf_NAME
    char label[512]; // for output: what tells it from the others of its list
    char description[200];
    kf_text word;   // selects this build in a command
    kf_text source; // its path in the work tree, whatever the revision
    kf_language_kind language;
    bool by_path;    // and not by a name in impl/, or one of keyfit's own
    bool is_floor;   // the read floor, which has no right answer
    char commit[65]; // of its revision; empty for the work tree
    kf_text tree;    // that commit's files, in the cache
    kf_text top;     // the folder that `tree` stands for
    char *revision;  // as given, or NULL
    char *wanted;    // the compiler as given, or NULL
    kf_argv flags;   // the user's

    // Set by kf_make_plugins.
    kf_compiler compiler;
    char *plugins[KF_FLAVOURS][KF_LAYOUTS]; // paths that never change their contents, or NULL

    // Kept by the runner.
    const char *verdict;  // "WRONG", "CRASHES" and so on; NULL unless it has been blamed
    char failure[256];    // then, what it does: "says true; the rule says false."
    bool in_doubt;        // Ctrl-C came before a failure of it was confirmed
    double setup_seconds; // the longest that its first call in a process has been seen to take
    int stalls;
} kf_build;

typedef struct {
    kf_build *items;
    int count;
} kf_builds;

// The build that a word stands for. Dies on one that is unknown or malformed, and on one that this
// CPU cannot run.
kf_build kf_build_named(const char *word);

// Those in `only`, which is parted by commas and may be NULL, then those in `words`; or all of
// impl/ if there are none. Any that this CPU cannot run are skipped with a note.
kf_builds kf_select(const char *only, char *const *words, int count);

// Every source file directly in the folder, whether or not this CPU runs it.
kf_builds kf_builds_in(const char *folder);

// Adds it unless the list has that build already. Returns its index.
int kf_builds_add(kf_builds *builds, const kf_build *build);

// Labels each by its name and by whatever differs between them. kf_select has done so.
void kf_label_builds(kf_builds *builds);

// Where the build finds a file or folder of the work tree: in its revision, if that has it.
kf_text kf_path_for(const kf_build *build, const char *path);

// The flags that decide its speed: keyfit's own, its instruction set's, then the user's.
kf_text kf_build_flags(const kf_build *build);

// Its revision's commit; or that of the work tree, with " with changes" if it differs; or empty.
kf_text kf_build_commit(const kf_build *build);

#endif
