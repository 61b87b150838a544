// Charts of bench's results, as SVG. They need no other program, so an install can draw them.
#ifndef KF_CHARTS_H
#define KF_CHARTS_H

#include <jansson.h>

// A dot for each mean and for the worst puzzle of each implementation, with the values beside.
void kf_draw_ladder(const char *path, const json_t *result);

// A line for each implementation, through its means in `runs`, which differ in size.
void kf_draw_sizes(const char *path, const json_t *runs);

#endif
