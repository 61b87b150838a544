// Which implementations there are. The folder impl/ is the only list.
#ifndef KF_CATALOG_H
#define KF_CATALOG_H

#include "plugin/build.h"

// impl/, or $KEYFIT_IMPL_DIR if that is set.
const char *kf_impl_folder(void);

// The C or C++ file of that name in the folder. It is interned; NULL if there is none.
const char *kf_find_source(const char *folder, const char *name);

// Every source file directly in the folder, whether or not this CPU runs it.
kf_builds kf_builds_in(const char *folder);

// The build of a name or a path, with keyfit's own compiler and flags, and no word or label yet.
// `revision` may be NULL. Dies if there is none.
kf_build kf_look_up(const char *source, const char *revision);

#endif
