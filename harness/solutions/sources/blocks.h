// The code in a Markdown post or a Jupyter notebook.
#ifndef KF_BLOCKS_H
#define KF_BLOCKS_H

#include "languages/solution.h"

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

void kf_start_block(kf_blocks *blocks);
void kf_add_line(kf_block *block, const char *line, size_t length, kf_origin origin);
void kf_free_blocks(kf_blocks *blocks);

kf_blocks kf_markdown_blocks(const char *text);

// A block for each code cell. If the text is no notebook, `error` says why.
kf_blocks kf_notebook_blocks(const char *text, kf_text *error);

// A copy of `blank` for each block that holds a solution, with that block and those that it needs
// as its source. The list is to be freed, and may be empty.
kf_solution *kf_solutions_in(const kf_blocks *blocks, const kf_solution *blank, int *count);

#endif
