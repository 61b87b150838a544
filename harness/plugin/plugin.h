// Implementations are built when a command names them, and loaded as shared objects, or plug-ins.
// So a half-written file blocks only the commands that ask for it.
#ifndef KF_PLUGIN_H
#define KF_PLUGIN_H

#include "plugin/build.h"

// What a command needs of each build, beside the first layout of its timed flavour.
enum {
    KF_WANT_ALL_LAYOUTS = 1,
    KF_WANT_SANITISED = 2, // left out for a file that is already compiled
};

// Builds in parallel what the cache lacks, shows the compilers' messages, and sets each `compiler`
// and `plugins`. Dies if any does not build. A plug-in is itself a build: `solve --impl PLUGIN`
// runs those very bytes.
void kf_make_plugins(kf_builds *builds, int wants);

// The same in the background, in that order. Awaiting one build returns early on Ctrl-C.
typedef struct kf_making kf_making;
kf_making *kf_start_making(kf_build *const *builds, int count, int wants);
void kf_await_plugins(kf_making *making, const kf_build *build);
int kf_compilers_at_work(kf_making *making);
void kf_end_making(kf_making *making);

// For `solve`, which must start at once, and under limits that no compiler starts in. So the
// checkout's own kf_opens is known by the bytes of its folders alone.
void kf_make_plugin_quickly(kf_build *build);

// Builds into `folder` the plug-ins that an installed keyfit carries in libexec/keyfit/plugins.
void kf_prebuild(const char *folder);

#endif
