// A grid in brackets, in any language's spelling: [[0,1],…], {{0,1},…}, ["01",…].
#ifndef KF_READ_LITERAL_H
#define KF_READ_LITERAL_H

#include "paste/pairs.h"

// Does the bracket that comes next open a grid, good or bad?
bool kf_at_literal(kf_source *source);

void kf_read_literal(kf_pairs *pairs);

#endif
