// Implementations are built when a command names them, and loaded as shared objects, or plug-ins.
// So a half-written file blocks only the commands that ask for it.
#ifndef KF_PLUGIN_H
#define KF_PLUGIN_H

#include "plugin/build.h"

// What a command needs of each build.
enum {
    KF_WANT_TIMED = 1,       // the first layout
    KF_WANT_ALL_LAYOUTS = 2, // of the timed flavour
    KF_WANT_SANITISED = 4,   // left out for a file that is already compiled
    KF_WANT_QUICK_START = 8, // the cache is left for another command to prune
};

// Builds in parallel what the cache lacks, shows the compilers' messages, and sets each `compiler`
// and `plugins`. Dies if any does not build. No two builds get the same file, so they share no
// state. A plug-in is itself a build: `solve --impl PLUGIN` runs those very bytes.
void kf_make_plugins(kf_builds *builds, int wants);

// Builds into `folder` the plug-ins that an installed keyfit carries in libexec/keyfit/plugins.
void kf_prebuild(const char *folder);

#endif
