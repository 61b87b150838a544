// Small steps, for a climb: most of what made the puzzle hard for a check survives each.
#ifndef KF_STEP_H
#define KF_STEP_H

#include "search/sketch.h"

void kf_small_step(kf_random *random, kf_sketch *sketch);

#endif
