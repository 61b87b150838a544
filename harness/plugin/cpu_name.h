// The name of the CPU, for results.
#ifndef KF_CPU_NAME_H
#define KF_CPU_NAME_H

#include "base/text.h"

// `root` is the folder that holds proc/ and sys/: "/" for this machine.
const char *kf_cpu_name(const char *root);

#endif
