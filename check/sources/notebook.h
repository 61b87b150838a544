// The code cells of a Jupyter notebook, with each line's place in its cell and in the file.
#ifndef KF_NOTEBOOK_H
#define KF_NOTEBOOK_H

#include "check/sources/blocks.h"

// A block for each code cell. If the source is no notebook, the file's `error` says why.
GPtrArray *kf_notebook_blocks(kf_solution *file);

// A copy, to be freed, with None in place of what IPython adds to Python: !shell, %magic and help?.
// As in IPython, these escapes are known by their place in a logical line, which goes on while a
// bracket or a string is open, or after a backslash. Lines keep their numbers.
char *kf_without_escapes(const char *source);

#endif
