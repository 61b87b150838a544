// Grids with a row on each line, in digits or drawn, one under the other or side by side.
#ifndef KF_READ_ROWS_H
#define KF_READ_ROWS_H

#include "paste/line.h"
#include "paste/pairs.h"

typedef struct {
    kf_pairs *pairs;
    int open; // grids being read: two when side by side
    kf_grid_draft drafts[2];
    int rows_before_gap; // of the open grid, if an empty row has come inside it
    long last_row;       // its line
    bool under_header;   // that names both columns
    bool in_placement;   // the third picture of a report
    kf_survey stray;     // the last line of text, in case it is a row with a bad cell
    long stray_line;
    kf_line line;
} kf_rows;

// Call at the start of a line. It takes the line, up to its end, unless that is prose.
void kf_read_row_line(kf_rows *rows);

// No more rows can follow.
void kf_end_rows(kf_rows *rows);

#endif
