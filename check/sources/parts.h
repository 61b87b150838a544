// Which blocks hold a solution, and which others it needs. A block's language is judged from its
// code, since the label on a fence is often missing or wrong.
#ifndef KF_PARTS_H
#define KF_PARTS_H

#include "check/sources/blocks.h"

// Adds a solution for each block of the file that holds one. Its source is that block and those
// that it needs.
void kf_add_parts(GPtrArray *solutions, const kf_solution *file, const GPtrArray *blocks);

#endif
