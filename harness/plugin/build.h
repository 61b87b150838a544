// A build is a source, at a revision, with a compiler and flags. It is written as one word:
// SOURCE[@REVISION][:WORD]…
#ifndef KF_BUILD_H
#define KF_BUILD_H

#include "plugin/compiler.h"

enum { KF_MAX_BUILDS = 256 };

// A timed build is linked this many times, with its code 16 bytes further on in each, so that
// timings can average over its alignment.
enum { KF_LAYOUTS = 4 };

typedef enum {
    KF_UNBLAMED,
    KF_VERDICT_WRONG,
    KF_VERDICT_WRONG_LATER, // after earlier calls
    KF_VERDICT_WRITES,
    KF_VERDICT_READS_OUTSIDE,
    KF_VERDICT_BREAKS_CONVENTION,
    KF_VERDICT_CRASHES,
    KF_VERDICT_HANGS,
} kf_build_verdict;

// "WRONG", "CRASHES" and so on, for a build that has been blamed.
const char *kf_verdict_words(kf_build_verdict verdict);

typedef struct {
    // Its strings are interned.
    const char *name;  // of its file, without the ending
    const char *label; // for output: its word, with a path cut down to the name
    const char *description;
    const char *word;   // selects this build in a command
    const char *source; // its path in the work tree, whatever the revision
    kf_language_kind language;
    kf_isa isa;
    bool by_path;         // and not by a name in impl/, or one of keyfit's own
    bool is_floor;        // the read floor, which has no right answer
    const char *commit;   // of its revision; empty for the work tree
    long depth;           // how many commits lead up to that one: more than to any of its ancestors
    const char *tree;     // that commit's files, in the cache
    const char *top;      // the folder that `tree` stands for
    const char *revision; // as given, or NULL
    const char *wanted;   // the compiler as given, or NULL
    GStrv flags;          // the user's; never NULL

    // Set by kf_make_plugins.
    kf_compiler compiler;
    const char *entry; // the check that its plug-ins export; until then, the one named after it
    const char *plugins[KF_FLAVOURS][KF_LAYOUTS]; // paths that never change their contents, or NULL

    // Kept by the runner.
    kf_build_verdict verdict; // on its answers, and not its speed: 0 until it is blamed
    char failure[256]; // once it has been blamed, what it does: "says true; the rule says false."
    bool in_doubt;     // Ctrl-C came before a failure of it was confirmed
    double setup_seconds; // the longest that its first call in a process has been seen to take
    bool needs_room;      // its sanitised flavour outgrows the limits that its timed one keeps
    int stalls;
    bool noted_dirty_uppers;
} kf_build;

typedef struct {
    kf_build *items;
    int count;
} kf_builds;

// One form of a build, and with it the kind of process that runs it.
typedef struct {
    kf_build *build;
    kf_flavour flavour;
    int layout;
} kf_plugin;

// Adds it unless the list has that build already. Returns its index.
int kf_builds_add(kf_builds *builds, const kf_build *build);

// Is it a `solution` in C++, whose grids are copied into vectors at each call?
bool kf_takes_vectors(const kf_build *build);

bool kf_any_blamed(const kf_builds *builds);

// Labels each by its name, revision, compiler and flags. kf_select has done so.
void kf_label_builds(kf_builds *builds);

// The flags that decide its speed: keyfit's own, its instruction set's, then the user's.
const char *kf_build_flags(const kf_build *build);

#endif
