// Grids with a row on each line, in digits or drawn, one under the other or side by side.
#ifndef KF_READ_ROWS_H
#define KF_READ_ROWS_H

#include "line.h"
#include "pairs.h"

typedef struct {
    kf_pairs *pairs;
    int open; // grids being read: two when side by side
    kf_grid_draft drafts[2];
    int rows_before_gap; // of the open grid, if an empty row has come inside it
    long last_row;
    bool under_header, in_placement;
    kf_survey stray; // the last line of text, in case it is a row with a bad cell
    long stray_line;
    kf_line line;
} kf_rows;

// Call at the start of a line. It takes the line, up to its end, unless that is prose.
void kf_read_row_line(kf_rows *rows);

// No more rows can follow.
void kf_end_rows(kf_rows *rows);

// From beside.c: starts two grids if this line is the top of two pictures, and adds to both.
bool kf_start_beside(kf_rows *rows);
void kf_add_beside(kf_rows *rows);

// Adds the fields from `first` up to `end` as one row.
void kf_add_fields(kf_rows *rows, kf_grid_draft *draft, int first, int end);

#endif
