// Grids with a row on each line, in digits or drawn, one under the other or side by side.
#ifndef KF_READ_ROWS_H
#define KF_READ_ROWS_H

#include "paste/pairs.h"

// Call it at the start of a line. It takes a grid, two side by side, a line "M N" or a report's
// third picture. False if none of those starts here.
bool kf_read_rows(kf_pairs *pairs, kf_lead lead);

#endif
