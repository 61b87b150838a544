// Builds that are compiled already, and the libraries that a plug-in brings with it.
#ifndef KF_COMPILED_H
#define KF_COMPILED_H

#include "plugin/build.h"

// Each copies the file into the cache, so that its bytes are fixed, and returns the copy. A thin
// archive takes its members along, and a shared object the libraries that it finds by $ORIGIN.
const char *kf_fix_object(const char *path);
const char *kf_fix_shared_object(const char *path);

// Can a plain program load it? If not, a note names the library or the symbol that is missing.
bool kf_can_load(const kf_build *build, const char *plugin);

// Dies if two of the builds that have no verdict cannot be loaded into that worker program
// together.
void kf_refuse_unless_they_share(const kf_builds *builds, const char *program);

// A user's shared object exports what it likes, and so could capture the calls of another, or lose
// its own. In company, it is kept apart only if dlopen loads them all.
bool kf_can_preload_all(const kf_builds *builds);

#endif
