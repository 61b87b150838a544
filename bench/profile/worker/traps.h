// Filling a plug-in's code with traps, apart from the instructions that are expected to run.
#ifndef KF_TRAPS_H
#define KF_TRAPS_H

#include <stdbool.h>

// `file` holds the kf_code_places to keep. The libraries that the plug-in brought with it get traps
// too. False if that cannot be done. For x86-64 only.
bool kf_set_traps(void *plugin, int file);

#endif
