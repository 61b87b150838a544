// Whole-process times of `keyfit solve`, by hyperfine.
#ifndef KF_WHOLE_H
#define KF_WHOLE_H

#include "build.h"
#include "hyperfine.h"
#include "workload.h"

// Files of a workload's puzzles, written as they are needed. Start with only `workload` set.
typedef struct {
    const kf_workload *workload;
    kf_text folder;
} kf_batches;

// Times the plug-in that was verified, and not its source, which may have changed since. Returns
// the size of the batch, or 0 after a note if it could not be timed. A build whose puzzles take
// longer, by `cost_ns`, gets a shorter prefix of the same batch.
int kf_time_whole_process(kf_batches *batches, const kf_build *build, double cost_ns,
                          double timeout, kf_wall_time *time);

#endif
