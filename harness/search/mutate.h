// Making a new puzzle from one or two earlier ones.
#ifndef KF_MUTATE_H
#define KF_MUTATE_H

#include "search/sketch.h"

// With `should_open` the result is planted, so it opens; otherwise it ends with a disturbance.
void kf_mutate(kf_random *random, kf_sketch *sketch, bool should_open);

// Joins the key of `sketch` with a part of the other's key, or with its lock or placement.
void kf_cross(kf_random *random, kf_sketch *sketch, const kf_sketch *other, bool should_open);

// A small step, for a climb: most of what made the puzzle hard for a check survives it.
void kf_small_step(kf_random *random, kf_sketch *sketch);

#endif
