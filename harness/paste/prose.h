// Titles, tables and code: the text around grids, read token by token and bracket by bracket.
#ifndef KF_READ_PROSE_H
#define KF_READ_PROSE_H

#include "paste/context.h"

// Takes a line, and any more that its brackets, its statement or its grid run on to.
void kf_read_line(kf_context *context);

#endif
