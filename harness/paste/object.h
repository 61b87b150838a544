// The objects of JSON, JavaScript and Python. Here a grid's label is the name of its field.
#ifndef KF_READ_OBJECT_H
#define KF_READ_OBJECT_H

#include "paste/pairs.h"

// Does an object come next? "{}" is one only where a puzzle would stand.
bool kf_is_object(kf_source *source, bool puzzle_would_stand);

// Nothing before an outermost object bears on it.
void kf_start_object(kf_pairs *pairs);

// Takes the outermost object that comes next, inside `depth` other brackets.
void kf_read_object(kf_pairs *pairs, int depth);

#endif
