// Grids with the structure that shortcuts get wrong.
#ifndef KF_PATTERN_H
#define KF_PATTERN_H

#include "search/sketch.h"

// Any density from empty to solid; or periodic, striped, clustered or staircase-shaped; sometimes
// symmetric, and sometimes one cell short of being any of these.
kf_grid kf_pattern(kf_random *random, int size);

// One edit of the kind that kf_pattern ends with: a symmetry, a full row, the corners, a count.
void kf_retouch(kf_random *random, kf_grid *grid);

#endif
