// A grid in brackets, in any language's spelling: [[0,1],…], {{0,1},…}, ["01",…].
#ifndef KF_READ_LITERAL_H
#define KF_READ_LITERAL_H

#include "paste/pairs.h"

// Does a grid, good or bad, open that far ahead?
bool kf_is_literal(kf_source *source, size_t at);

// Is the bracket that comes next a flat or an empty list? Where a grid must be, that is a bad one.
bool kf_is_flat_list(kf_source *source);

// Takes the grid whose bracket comes next.
void kf_read_literal(kf_pairs *pairs, kf_lead lead);

#endif
