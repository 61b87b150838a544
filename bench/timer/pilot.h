// Short sets that find out how to time each build: what a call costs, how long it takes to settle
// and to warm up, and whether it may remember answers.
#ifndef KF_PILOT_H
#define KF_PILOT_H

#include "bench/timer/measurement.h"

// Each entry starts with a guess at its costs, which may be far off.
void kf_run_pilot(kf_measurement *m);

#endif
