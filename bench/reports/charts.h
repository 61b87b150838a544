// Charts, as SVG. They need no other program, so an install can draw them. A build has one colour
// in all of them.
#ifndef KF_CHARTS_H
#define KF_CHARTS_H

#include "bench/reports/svg.h"
#include "bench/result/result.h"

static const double KF_WIDE_CHART = 880;
static const double KF_NARROW_CHART = 360;

// The captions, which a page gives once.
const char *kf_how_to_read_times(const kf_result *result);
#define KF_HOW_TO_READ_SIZES                                                                       \
    "Both scales are logarithmic, so a line's slope is the power of N. At small N nearly all "     \
    "sparse locks have no holes, which any check sees at once, and puzzles repeat."

// A symbol for each build's overall, searched and worst time.
void kf_draw_ladder(kf_canvas canvas, const kf_result *result);

// The same for one family, on an axis that all the families share.
void kf_draw_family(kf_canvas canvas, const kf_result *result, int family);

// The overall times of a file's revisions, in the order of the commits.
void kf_draw_trend(kf_canvas canvas, const kf_result *result);

// A histogram of each build's timed batches.
void kf_draw_spread(kf_canvas canvas, const kf_result *result);

// A line for each build, through its overall times. The results go from the smallest size up.
void kf_draw_sizes(kf_canvas canvas, const GPtrArray *results);

// Their bumps, side by side.
void kf_draw_key_and_lock(kf_canvas canvas, const kf_bit_grid *key, const kf_bit_grid *lock);

#endif
