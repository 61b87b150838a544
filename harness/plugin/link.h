// Compiling one build with all that it calls, and linking them into plug-ins.
#ifndef KF_LINK_H
#define KF_LINK_H

#include "plugin/build.h"

// Sets its `entry`, and the first `layouts` of that flavour's `plugins`. The compiler's messages,
// and ours, go to standard error. Call it in a process of its own: it changes the environment.
bool kf_link(kf_build *build, kf_flavour flavour, int layouts);

#endif
