// The one table that is of several results.
#ifndef KF_GROWTH_H
#define KF_GROWTH_H

#include "base/document.h"

#include <glib.h>

// Each build's overall time at a few of the sizes, and how fast it grows. There are two or more
// results, from the smallest size up.
void kf_print_growth(kf_document document, const GPtrArray *results);

#endif
