// Whole-process times of `keyfit solve`, by hyperfine.
#ifndef KF_WHOLE_H
#define KF_WHOLE_H

#include "base/hyperfine.h"
#include "bench/timer/workload.h"
#include "plugin/build.h"

enum { KF_BATCH_SIZES = 7 };

// Files of a workload's puzzles, written as they are needed. Start with only the first three set.
typedef struct {
    kf_workload *workload;
    const kf_build *floor; // or NULL
    double timeout;
    kf_text folder;
    kf_wall_time floor_times[KF_BATCH_SIZES]; // zero until that batch is needed
} kf_batches;

// Starting weighs more in a short batch, so the floor is timed on the very same one.
typedef struct {
    int puzzles; // 0, after a note, if it could not be timed
    kf_wall_time time, floor;
} kf_whole_time;

// Times the plug-in that was verified, and not its source, which may have changed since. A build
// whose puzzles take longer, by `cost_ns`, gets a shorter prefix of the same batch.
kf_whole_time kf_time_whole_process(kf_batches *batches, const kf_build *build, double cost_ns);

#endif
