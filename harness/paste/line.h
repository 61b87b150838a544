// One line, cut into cells as a spreadsheet or a person would part them.
#ifndef KF_READ_LINE_H
#define KF_READ_LINE_H

#include "paste/phrase.h"

enum { KF_LONGEST_LINE = 1 << 14, KF_MOST_CELLS = 1 << 10, KF_DELIMITER = KF_LONGEST_LINE };

typedef struct {
    size_t length;  // with its end; 0 if it is code, which has no cells
    kf_sense label; // that leads the line, and is not among the cells
    kf_sense comment;
    int count, good, numbers; // of its cells: all, the legal ones, and those that are any number
    bool is_drawn;
    int narrowest_gap;
    struct {
        kf_span text;
        int gap; // before it: its spaces, or KF_DELIMITER for each tab, comma, semicolon or bar
    } cells[KF_MOST_CELLS];
} kf_line;

// Looks at the line that starts that far ahead.
void kf_peek_line(kf_source *source, size_t at, kf_line *line);

// The cell after the run that starts at `first`. A gap wider than the narrowest ends a run.
int kf_run_end(const kf_line *line, int first);

#endif
