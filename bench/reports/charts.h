// Charts of timings, as SVG. They need no other program, so an install can draw them. Each names
// the CPU, compilers, flags and commits, and a build has one colour in all of them.
#ifndef KF_CHARTS_H
#define KF_CHARTS_H

#include <jansson.h>
#include <stdbool.h>

static const double KF_WIDE_CHART = 880;
static const double KF_NARROW_CHART = 360;

typedef struct {
    FILE *out;
    double width;
    bool stands_alone; // as a file, and not within a page
} kf_canvas;

// A mark for each mean and for the worst puzzle of each build, with its interval and its value.
void kf_draw_ladder(kf_canvas canvas, const json_t *result);

// The same for one family, on an axis that all the families share.
void kf_draw_family(kf_canvas canvas, const json_t *result, const char *family);

// The means of a file's revisions, in the order of the commits.
void kf_draw_trend(kf_canvas canvas, const json_t *result);

// A histogram of each build's turns.
void kf_draw_spread(kf_canvas canvas, const json_t *result);

// A line for each build, through its means in `runs`, which go from the smallest size up.
void kf_draw_sizes(kf_canvas canvas, const json_t *runs);

// The key and the lock of a build's `worst_puzzle`.
void kf_draw_puzzle(kf_canvas canvas, const json_t *puzzle);

#endif
