// Titles, code and tables: the text around literals, read for its labels and stated answers.
#ifndef KF_READ_PROSE_H
#define KF_READ_PROSE_H

#include "paste/nest.h"

// What this line has held since its start or its last grid. Zeroed at each.
typedef struct {
    int words;         // other than labels and numbers
    kf_role last_role; // the last label, `words_after` words ago
    int words_after;
    bool exact, assigned; // that label is a word by itself; "=" or ":" has followed it
    bool listed;          // both labels came in a row, as in a title or in "key, lock ="
    bool joined;          // more than a comma has followed that label
    bool after_call, after_answer_label, wants_grid;
    bool in_column; // a word has come since the last tab or bar
    kf_role column; // the last label that began a column
    kf_role above;  // the line above was this label and nothing more
} kf_prose;

// Takes one word, grid, comment or mark, but not a line end.
void kf_step_in_prose(kf_prose *prose, kf_nest *nest);

void kf_end_prose_line(kf_prose *prose, kf_nest *nest);

#endif
