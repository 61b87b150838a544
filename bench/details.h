// What a result records of a timed build beside its times: the spread of its turns, its worst
// puzzle, and its place among the revisions of a file.
#ifndef KF_DETAILS_H
#define KF_DETAILS_H

#include "bench/timer/measure.h"

#include <jansson.h>

// Adds `spread`, and where they apply `worst_puzzle`, `subject`, `order` and `over_previous`.
void kf_add_details(json_t *object, const kf_timer *timer, int who, double margin);

#endif
