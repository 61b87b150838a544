// How long a solution takes at each size, as measured and as predicted.
#ifndef KF_PACE_H
#define KF_PACE_H

#include "puzzle/grid.h"

// All are in seconds and by the lock's size, with 0 for what is not known. Start from {0}.
typedef struct {
    double timed[KF_MAX_SIZE + 1];   // on a puzzle that makes it try every placement, with M = N
    double slowest[KF_MAX_SIZE + 1]; // of all its calls
    double second_slowest[KF_MAX_SIZE + 1];
    double small_key_share; // the time with a 3×3 key, as a share of that with M = N
} kf_pace;

void kf_pace_add(kf_pace *pace, int size, double seconds);

// The time at that size on a puzzle like the timed ones, from those alone.
double kf_pace_predicted(const kf_pace *pace, int size);

// The longest that a call on a lock of that size should take. One stall does not move it.
double kf_pace_expected(const kf_pace *pace, int size);

// The same for one puzzle, which is less if its key is small or it opens early.
double kf_pace_estimate(const kf_pace *pace, const kf_puzzle *puzzle);

#endif
