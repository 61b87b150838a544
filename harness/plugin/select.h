// From the words of a command line to builds.
#ifndef KF_SELECT_H
#define KF_SELECT_H

#include "plugin/build.h"

// The build that a word stands for. Dies on one that is unknown or malformed, and on one that this
// CPU cannot run.
kf_build kf_build_named(const char *word);

// Those in `only`, which is parted by commas and may be NULL, then those in `words`; or all of
// impl/ if there are none. Any that this CPU cannot run are skipped with a note.
kf_builds kf_select(const char *only, char *const *words, int count);

// The same, but where none is named, kf_opens comes after all of impl/.
kf_builds kf_select_with_opens(const char *only, char *const *words, int count);

#endif
