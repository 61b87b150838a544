// A commit's files, taken out of git without touching the user's work tree or index.
#ifndef KF_REVISION_H
#define KF_REVISION_H

#include "build.h"

// Sets the build's `commit`, `tree` and `top` from its `revision`, in the repository that holds
// `folder`. Dies if there is no such repository or revision.
void kf_check_out(kf_build *build, const char *folder);

// What stands for a path of the work tree in the build's revision, whether or not it is there.
kf_text kf_in_revision(const kf_build *build, const char *path);

#endif
