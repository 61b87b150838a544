// In a file that is JSON lines from its first line on, a line of other text is a damaged puzzle. To
// skip it as a title would pair every later answer with the wrong line.
#ifndef KF_READ_STRAY_H
#define KF_READ_STRAY_H

#include "paste/pairs.h"
#include "paste/words.h"

typedef struct {
    bool ruled_out; // the file has a title, or puzzles in other forms
    long line;      // of text that no grid has followed yet, or 0
    long grids;     // how many had been read before it
    kf_quotation text;
} kf_stray;

// Call it at the start of each line outside brackets, and at the end of the text.
void kf_watch_for_stray(kf_stray *stray, kf_pairs *pairs);

#endif
