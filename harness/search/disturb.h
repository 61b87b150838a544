// Turning a puzzle that opens into one that only nearly does.
#ifndef KF_DISTURB_H
#define KF_DISTURB_H

#include "search/sketch.h"

// Makes one small change that usually spoils the sketch's placement. Another may still fit.
void kf_disturb(kf_random *random, kf_sketch *sketch);

#endif
