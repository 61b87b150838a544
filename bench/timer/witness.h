// hyperfine's view of the builds: the whole of keyfit-loop, on puzzles that the timer had.
#ifndef KF_WITNESS_H
#define KF_WITNESS_H

#include "base/hyperfine.h"
#include "bench/timer/timer.h"

// Starting weighs more in a short batch, so the floor is timed on the very same one.
typedef struct {
    int puzzles;
    kf_wall_time time, floor;
} kf_whole_time;

// Sets one for each build that the timer has timed. It runs the plug-ins that were verified, and
// not their sources, which may have changed since. False, after a note, if hyperfine cannot.
bool kf_time_whole_processes(const kf_timer *timer, int floor, double timeout,
                             kf_whole_time *times);

#endif
