#ifndef KF_ALONE_H
#define KF_ALONE_H

#include "catalog.h"
#include "grid.h"

// Does the timed build fail, in any way, when this is its first call in a fresh process? If not,
// the puzzle alone does not explain a failure that was seen on it.
bool kf_fails_alone(const kf_build *build, const kf_puzzle *puzzle, bool opens, double timeout);

#endif
