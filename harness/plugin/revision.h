// A commit's files, taken out of git without touching the user's work tree or index. The
// strings are interned.
#ifndef KF_REVISION_H
#define KF_REVISION_H

#include "plugin/build.h"

// Sets the build's `revision`, `commit`, `depth`, `tree` and `top`, from the repository that holds
// `folder`. Dies if there is no such repository or revision.
void kf_check_out(kf_build *build, const char *revision, const char *folder);

// What stands for a path of the work tree in the build's revision, whether or not it is there.
const char *kf_in_revision(const kf_build *build, const char *path);

// The other way round: the path as the user knows it, though it was read from a revision.
const char *kf_in_work_tree(const kf_build *build, const char *path);

// Where the build finds a file or folder of the work tree: in its revision, if that has it.
const char *kf_path_for(const kf_build *build, const char *path);

// The file of its revision whose path ends so, and is the shortest. NULL if there is none.
const char *kf_find_in_revision(const kf_build *build, const char *ending);

// That of the work tree that holds the folder, with " with changes" if it differs; or empty.
const char *kf_commit_of_folder(const char *folder);

// That of its revision, or else of its folder.
const char *kf_build_commit(const kf_build *build);

// Of a build with a revision.
const char *kf_commit_subject(const kf_build *build);

#endif
