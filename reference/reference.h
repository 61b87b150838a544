#ifndef KF_REFERENCE_H
#define KF_REFERENCE_H

#include "keyfit.h"

// The rule itself: slow, and the oracle for everything else.
bool kf_reference(const kf_grid *key, const kf_grid *lock);

#endif
