// Implementations are built when a command names them, kept while their sources are unchanged,
// and loaded as shared objects. So a half-written file blocks only the commands that ask for it.
#ifndef KF_PLUGIN_H
#define KF_PLUGIN_H

#include "compiler.h"

// Builds what is out of date, shows the compiler's messages, and sets each `plugin`. Dies if any
// does not build. An installed keyfit has its own implementations ready built.
void kf_make_plugins(kf_builds *impls, kf_flavour flavour);

// The compiler that kf_make_plugins uses, or used, for these.
kf_text kf_built_with(const kf_builds *impls, kf_flavour flavour);

// Builds into `folder` what an installed keyfit looks for in libexec/keyfit/plugins.
void kf_prebuild(const char *folder);

#endif
