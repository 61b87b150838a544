// A process is timed only once it has settled, so that a table costs nothing to build or to touch
// for the first time.
#ifndef KF_SETTLE_H
#define KF_SETTLE_H

#include "bench/timer/measurement.h"

// Adds the series with which every process begins.
void kf_plan_settling(kf_measurement *m);

// The puzzles of that warm-up stream which settling may use.
int kf_puzzles_to_settle(const kf_measurement *m, int who, int stream);

// Looks in the timer's records for builds that had not settled, and has them settle for longer from
// the next plan on. False if there were none.
bool kf_settle_longer(kf_measurement *m);

// What a build takes to load and to settle, beyond the usual cost of those calls.
double kf_setup_ns(const kf_measurement *m, int who);

#endif
