// Puzzles as pictures that a person reads.
#ifndef KF_DRAW_H
#define KF_DRAW_H

#include "puzzle/grid.h"

#include <stdio.h>

// Draws the key, the lock, and the placement that opens it or else the closest one. The third
// picture goes below the others when the three would not fit a terminal's width.
void kf_draw(FILE *out, const kf_puzzle *puzzle, bool colour);

#endif
