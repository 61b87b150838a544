#ifndef KF_SCRATCH_H
#define KF_SCRATCH_H

#include "base/text.h"

// A new, empty folder that goes when this process does, even by a closed pipe. After a kill, the
// next process to ask removes it. A process has all of its own under the first `parent` it names.
const char *kf_scratch_in(const char *parent);

#endif
