// What a chart is drawn with: text, lines, and logarithmic axes.
#ifndef KF_SVG_H
#define KF_SVG_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

// The ink is that of the page around a chart, so that it serves on light and dark.
#define KF_INK "fill='currentColor'"
#define KF_FAINT_INK "fill='currentColor' opacity='.7'"
#define KF_GRID_LINE "stroke='currentColor' opacity='.15'"

static const double KF_LINE_HEIGHT = 16;

typedef struct {
    FILE *out;
    double width;
    bool stands_alone; // as a file, with its own paper, title and caption; a page has those already
} kf_canvas;

// A chart grows downwards, and is written out once its height is known.
typedef struct {
    kf_canvas canvas;
    const char *title;
    FILE *body;
    char *text;
    size_t length;
    double y; // the top of what comes next
} kf_svg;

// The chart and its title must stay at their addresses until it is closed.
void kf_svg_open(kf_svg *svg, kf_canvas canvas, const char *title);
void kf_svg_close(kf_svg *svg, const char *caption);

// Roughly how wide the text is, and how many characters fit in a width.
double kf_svg_width_of(const char *text);
int kf_svg_characters_in(double width);

// `y` is the middle of the text. `anchor` is "start", "middle" or "end". `style` is attributes.
void kf_svg_text(kf_svg *svg, double x, double y, const char *anchor, const char *style,
                 const char *text);
void kf_svg_line(kf_svg *svg, double x1, double y1, double x2, double y2, const char *style);

// It puts the values from `least` to `most` at `from` to `to`, and those beyond at its ends.
typedef struct {
    double least, most, from, to;
} kf_axis;

double kf_place_on(kf_axis axis, double value);

// Widens the axis to hold the value, if that is not 0, with some room to spare.
void kf_include(kf_axis *axis, double value);

// Round values within the axis, at least `spacing` apart on it. Returns how many.
enum { KF_MOST_TICKS = 16 };
int kf_ticks_of(kf_axis axis, double spacing, double ticks[KF_MOST_TICKS]);

#endif
