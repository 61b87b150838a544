// Handing builds over to keyfit-libfuzzer, which is target.c with a loader of plug-ins.
#ifndef KF_LIBFUZZER_H
#define KF_LIBFUZZER_H

#include "plugin/build.h"

// The plug-ins are named in the environment, since libFuzzer starts itself again for -fork, -merge
// and -minimize_crash. Each has three variables, numbered from 0.
#define KF_LABEL_VARIABLE "KEYFIT_LABEL_%d"
#define KF_PLUGIN_VARIABLE "KEYFIT_PLUGIN_%d"
#define KF_ENTRY_VARIABLE "KEYFIT_ENTRY_%d"

// Builds both flavours of each, and becomes that program. `arguments` end with NULL.
_Noreturn void kf_become_libfuzzer(kf_builds *builds, char *const *arguments);

#endif
