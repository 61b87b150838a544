// Titles, tables and code: the text around grids, read for its labels, lists and stated answers.
#ifndef KF_READ_PROSE_H
#define KF_READ_PROSE_H

#include "paste/pairs.h"

typedef struct {
    kf_pairs *pairs;
    kf_sense label;     // from the lines above, for the next grid
    kf_phrase above;    // the line that gave it
    kf_sense solution;  // the order in which `solution` takes its grids
    long solution_line; // of a call that came before any list of its parameters, or 0
    uint64_t called,
        lock_first;      // hashes of functions' names: the last, and the last that takes it so
    long commented_grid; // the line of the first comment that seems to hold a grid, or 0
    bool has_grids;      // outside objects
} kf_prose;

// Takes a line, and any more that its brackets, its statement or its grid run on to.
void kf_read_line(kf_prose *prose);

// Refuses what the end of the text leaves undone.
void kf_end_prose(kf_prose *prose);

#endif
