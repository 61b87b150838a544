// The code in a Markdown post or a Jupyter notebook.
#ifndef KF_BLOCKS_H
#define KF_BLOCKS_H

#include "check/languages/solution.h"

typedef struct {
    char *text; // each line ends with a line feed
    size_t length;
    kf_origin *origins;
    int line_count;
} kf_block;

typedef struct {
    kf_block *items;
    int count;
} kf_blocks;

// Leaves LF line ends, plain spaces and no byte-order mark. Lines keep their numbers.
void kf_tidy(char *text);

void kf_start_block(kf_blocks *blocks);

// The line is tidied, since HTML and JSON can spell any character, even a line feed.
void kf_add_line(kf_block *block, const char *line, size_t length, kf_origin origin);

void kf_free_blocks(kf_blocks *blocks);

#endif
