// The code cells of a Jupyter notebook, with each line's place in its cell and in the file.
#ifndef KF_SOLUTIONS_SOURCES_NOTEBOOK
#define KF_SOLUTIONS_SOURCES_NOTEBOOK

#include "check/sources/blocks.h"

// A block for each code cell. If the text is no notebook, `error` says why.
kf_blocks kf_notebook_blocks(const char *text, kf_text *error);

#endif
