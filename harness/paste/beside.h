// Two pictures side by side, as kf_draw prints them. They are told apart by the gaps between them,
// not by columns, since pasting often strips the indentation.
#ifndef KF_READ_BESIDE_H
#define KF_READ_BESIDE_H

#include "paste/line.h"
#include "paste/pairs.h"

// Starts both grids if the line is the top of two pictures. Digits count only under a header.
bool kf_start_beside(kf_pairs *pairs, kf_grid_draft drafts[2], const kf_line *line,
                     bool under_header);

// Adds a row to each grid that still lacks one.
void kf_add_beside(kf_source *source, kf_grid_draft drafts[2], const kf_line *line);

#endif
