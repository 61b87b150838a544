// Hill climbing towards the puzzle on which an implementation is slowest.
#ifndef KF_CLIMB_H
#define KF_CLIMB_H

#include "build.h"
#include "grid.h"

#define KF_WORST_FOLDER "bench/worst"

typedef struct {
    int largest; // lock
    double seconds, timeout;
    uint64_t seed;
} kf_climb_options;

typedef struct {
    kf_puzzle puzzle;
    double cost; // seconds
} kf_summit;

// Starts from the puzzles that earlier searches saved, and from fresh ones. False
// if the implementation crashes, hangs or is wrong on the way.
bool kf_climb(kf_build *build, const kf_climb_options *options, kf_summit *summit);

#endif
