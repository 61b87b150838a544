// The code in a Markdown post or a Jupyter notebook.
#ifndef KF_BLOCKS_H
#define KF_BLOCKS_H

#include "check/languages/solution.h"

typedef struct {
    GString *text;     // each line ends with a line feed
    GArray *locations; // of each line
} kf_block;

// An empty list of blocks; and a new block at its end.
GPtrArray *kf_blocks_new(void);
kf_block *kf_start_block(GPtrArray *blocks);

// The line is tidied, since HTML and JSON can spell any character, even a line feed.
void kf_add_line(kf_block *block, const char *line, size_t length, kf_location location);

bool kf_is_blank(const char *text);

#endif
