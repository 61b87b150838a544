// Which blocks hold a solution, and which others it needs. A block's language is judged from its
// code, since the label on a fence is often missing or wrong.
#ifndef KF_SOLUTIONS_SOURCES_PARTS
#define KF_SOLUTIONS_SOURCES_PARTS

#include "check/sources/blocks.h"

// A copy of `blank` for each block that holds a solution, with that block and those that it needs
// as its source. The list is to be freed, and may be empty.
kf_solution *kf_solutions_in(const kf_blocks *blocks, const kf_solution *blank, int *count);

#endif
