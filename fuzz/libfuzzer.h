// Handing builds over to the sanitised program, under libFuzzer's own flags.
#ifndef KF_LIBFUZZER_H
#define KF_LIBFUZZER_H

#include "plugin/build.h"
#include "runner/worker/failure.h"

// It is told all through the environment, since libFuzzer starts itself again for -fork, -merge
// and -minimize_crash. Each plug-in has four variables, numbered from 0.
#define KF_LABEL_VARIABLE "KEYFIT_LABEL_%d"
#define KF_PLUGIN_VARIABLE "KEYFIT_PLUGIN_%d"
#define KF_ENTRY_VARIABLE "KEYFIT_ENTRY_%d"
#define KF_SPARE_STACK_VARIABLE "KEYFIT_SPARE_STACK_%d" // bytes that it may not use

#define KF_LOADS_LATE_VARIABLE "KEYFIT_LOADS_LATE" // see kf_can_preload_all
#define KF_FIRST_VARIABLE "KEYFIT_FIRST"           // a path that lasts as long as its first process

// libFuzzer has one limit for every input, and the first may make both flavours build their tables.
static inline double kf_seconds_for_an_input(void) {
    return (double)KF_FLAVOURS * (1 + kf_setup_seconds());
}

// Builds both flavours of each, and becomes that program. `arguments` end with NULL.
_Noreturn void kf_become_libfuzzer(kf_builds *builds, char *const *arguments);

#endif
