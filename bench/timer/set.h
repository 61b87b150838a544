// A set is one fresh process for each build. Each warms up, and then they share one core, a slice
// at a time and in random order, so that all see the same machine:
//
//     warm-up   A A A  B B B
//     run       A B  B A  B A  A B …    a round has a slice of every stream for every build
#ifndef KF_SET_H
#define KF_SET_H

#include "bench/timer/timer.h"

// A run is cut into this many slices, which the streams share. Shorter ones let less of a
// neighbour's coming and going into a ratio, but take longer, and leave a table less time in the
// cache.
enum { KF_USUAL_SLICES = 144, KF_MOST_SLICES = 1008 };

// Each set warms up for a slice longer than the one before. So in this many, every headline family
// has met whatever work a build does at a fixed call.
enum { KF_CYCLE = KF_HEADLINE_FAMILIES };

// Runs one more set, and adds a sample to every timing. A build that fails there is reported and
// has its verdict set; the others are timed without it.
void kf_run_set(kf_timer *timer, int slices);

// Runs that many sets, of the usual slices. With 0 it runs a cycle, or fewer if they are slow.
void kf_run_sets(kf_timer *timer, int sets);

#endif
