// What target.c leaves to the program that it is linked into.
#ifndef KF_TARGET_H
#define KF_TARGET_H

#include "search/sketch.h"

// Ends the process unless every build gives the rule's answer.
void kf_put_to_builds(const kf_sketch *sketch);

// It may write an input in the mutator's place. Returns its size, or 0.
size_t kf_own_input(uint8_t *data, size_t size, size_t max_size, unsigned seed);

bool kf_may_cross(void);

#endif
