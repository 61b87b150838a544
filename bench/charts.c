#include "charts.h"

#include "files.h"
#include "json.h"
#include "provenance.h"
#include "tables.h"

#include <math.h>
#include <string.h>

#define INK "#222222"
#define FAINT "#777777"

// Roughly, for the font size below.
static const double CHARACTER_WIDTH = 7.5;
static const double LINE_HEIGHT = 15;

static const struct {
    const char *column, *colour, *meaning;
} marks[] = {{"geomean", "#2b6cb0", "the geometric mean of the families"},
             {"searched", "#2f855a", "that of the four which no count of cells decides"},
             {"worst", "#c05621", "the slowest puzzle known"}};

static const char *const line_colours[] = {"#c53030", "#dd6b20", "#b7791f", "#2f855a",
                                           "#319795", "#2b6cb0", "#6b46c1", "#b83280",
                                           "#4a5568", "#000000", "#718096"};

// A logarithmic axis, which puts the values from `least` to `most` at `from` to `to`.
typedef struct {
    double least, most, from, to;
} axis;

static double place_on(axis a, double value) {
    return a.from + (a.to - a.from) * log(value / a.least) / log(a.most / a.least);
}

static void include(axis *a, double value) {
    if (value > 0) {
        a->least = a->least > 0 ? fmin(a->least, value / 1.4) : value / 1.4;
        a->most = fmax(a->most, value * 1.4);
    }
}

// Round values within the axis: 1, 10, 100 on a long one, and 1, 2, 5, 10 on a short one.
enum { DECADES = 12, MOST_TICKS = 3 * DECADES };
static int ticks_of(axis a, double ticks[MOST_TICKS]) {
    static const int digits[] = {1, 2, 5};
    int count = 0;
    for (int i = 0; i < MOST_TICKS; i += a.most > 100 * a.least ? 3 : 1) {
        int decade = i / 3;
        ticks[count] = digits[i % 3] * pow(10, decade);
        count += ticks[count] > a.least && ticks[count] < a.most;
    }
    return count;
}

static kf_text tick_label(double ns) {
    return ns < 1e3   ? kf_format("%g ns", ns)
           : ns < 1e6 ? kf_format("%g µs", ns / 1e3)
                      : kf_format("%g ms", ns / 1e6);
}

static void put_text(FILE *svg, double x, double y, const char *anchor, const char *colour,
                     const char *text) {
    fprintf(svg, "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>", x, y + 4.5, anchor, colour);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        fprintf(svg, strchr("<>&", *at) ? "&#%d;" : "%c", *at < ' ' ? '?' : *at);
    }
    fputs("</text>\n", svg);
}

static void put_line(FILE *svg, double x1, double y1, double x2, double y2, const char *colour,
                     const char *style) {
    fprintf(svg, "<path d='M%.1f %.1f L%.1f %.1f' stroke='%s' %s/>\n", x1, y1, x2, y2, colour,
            style);
}

// The shapes differ, so that the marks can be told apart without their colours.
static void put_mark(FILE *svg, int mark, double x, double y) {
    static const char *const shapes[] = {
        "m-5 0 a5 5 0 1 0 10 0 a5 5 0 1 0 -10 0' stroke='none",
        "m-4.5 -4.5 h9 v9 h-9 z' stroke-width='1.6' fill-opacity='0",
        "m0 -6 l5 6 l-5 6 l-5 -6 z' stroke='none",
    };
    fprintf(svg, "<g fill='%s' stroke='%s'><path d='M%.1f %.1f %s'/></g>\n", marks[mark].colour,
            marks[mark].colour, x, y, shapes[mark]);
}

static kf_draft open_chart(const char *path, double width, double height, const char *title) {
    kf_draft draft = kf_draft_open(path);
    fprintf(draft.stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%.0f' height='%.0f' "
            "viewBox='0 0 %.0f %.0f' font-family='sans-serif' font-size='13'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            width, height, width, height);
    put_text(draft.stream, width / 2, 18, "middle", INK, title);
    return draft;
}

static void close_chart(kf_draft *draft) {
    fputs("</svg>\n", draft->stream);
    kf_draft_commit(draft);
}

// The rows that have times, and the room that their names need. To be released.
static json_t *rows_to_draw(const json_t *result, double *width) {
    json_t *rows = json_array();
    size_t index;
    json_t *row;
    *width = 0;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        if (kf_row_time(row, "geomean") > 0) {
            json_array_append(rows, row);
            *width = fmax(*width, CHARACTER_WIDTH * kf_text_width(kf_string_at(row, "name")));
        }
    }
    return rows;
}

void kf_draw_ladder(const char *path, const json_t *result) {
    static const double TOP = 62;
    static const double ROW_HEIGHT = 28;
    static const double PLOT_WIDTH = 440;
    static const double COLUMN_WIDTH = 98;
    double names;
    json_t *rows = rows_to_draw(result, &names);
    axis time = {.from = names + 24, .to = names + 24 + PLOT_WIDTH};
    double column_at[KF_COUNT(marks)] = {0};
    double right = time.to;
    size_t index;
    const json_t *row;
    for (int mark = 0; mark < KF_COUNT(marks); mark++) {
        json_array_foreach(rows, index, row) {
            double ns = kf_row_time(row, marks[mark].column);
            include(&time, ns);
            column_at[mark] = ns > 0 ? right + COLUMN_WIDTH : column_at[mark];
        }
        right = fmax(right, column_at[mark]);
    }
    double bottom = TOP + ROW_HEIGHT * (double)json_array_size(rows);
    kf_text sizes = kf_sizes_of(result);
    kf_draft draft = open_chart(path, right + 14, bottom + 36 + LINE_HEIGHT * KF_COUNT(marks),
                                kf_format("Time per puzzle%s%s (log scale; left is faster)",
                                          sizes.text[0] ? " at " : "", sizes.text)
                                    .text);
    FILE *svg = draft.stream;
    double ticks[MOST_TICKS];
    for (int i = 0, count = ticks_of(time, ticks); i < count; i++) {
        double ns = ticks[i];
        put_line(svg, place_on(time, ns), TOP, place_on(time, ns), bottom, "#dddddd", "");
        put_text(svg, place_on(time, ns), bottom + 14, "middle", INK, tick_label(ns).text);
    }
    json_array_foreach(rows, index, row) {
        double y = TOP + ROW_HEIGHT * ((double)index + 0.5);
        put_text(svg, time.from - 10, y, "end", INK, kf_string_at(row, "name"));
        put_line(svg, time.from, y, time.to, y, "#dddddd", "stroke-dasharray='2 3'");
    }
    for (int mark = 0; mark < KF_COUNT(marks); mark++) {
        if (column_at[mark] > 0) {
            double title_width = CHARACTER_WIDTH * kf_text_width(marks[mark].column);
            put_text(svg, time.from, bottom + 38 + LINE_HEIGHT * mark, "start", FAINT,
                     kf_format("%s: %s", marks[mark].column, marks[mark].meaning).text);
            put_mark(svg, mark, column_at[mark] - title_width - 17, TOP - 14);
            put_text(svg, column_at[mark], TOP - 14, "end", marks[mark].colour, marks[mark].column);
        }
        json_array_foreach(rows, index, row) {
            double y = TOP + ROW_HEIGHT * ((double)index + 0.5);
            double ns = kf_row_time(row, marks[mark].column);
            if (ns > 0) {
                put_mark(svg, mark, place_on(time, ns), y);
                put_text(svg, column_at[mark], y, "end", marks[mark].colour, kf_duration(ns).text);
            }
        }
    }
    close_chart(&draft);
    json_decref(rows);
}

static double mean_in(const json_t *run, const json_t *row) {
    return kf_row_time(kf_row_named(run, kf_string_at(row, "name")), "geomean");
}

// Slopes to hold the lines against, in the top left corner, which slow builds leave empty.
static void draw_slopes(FILE *svg, axis size, axis time) {
    static const char *const powers[] = {"N", "N²", "N³"};
    double x = size.from + 14;
    double y = time.to + 70;
    double run = place_on(size, 2 * size.least) - size.from;
    double rise = time.from - place_on(time, 2 * time.least);
    double scale = fmin(56 / (KF_COUNT(powers) * rise), 130 / run);
    for (int power = 1; power <= KF_COUNT(powers); power++) {
        double top = y - power * rise * scale;
        put_line(svg, x, y, x + run * scale, top, FAINT, "stroke-dasharray='4 3'");
        put_text(svg, x + run * scale + 5, top, "start", FAINT, powers[power - 1]);
    }
}

static void draw_line(FILE *svg, const json_t *runs, const json_t *row, axis size, axis time,
                      const char *colour) {
    size_t index;
    const json_t *run;
    double x = 0;
    double y = 0;
    json_array_foreach(runs, index, run) {
        if (mean_in(run, row) > 0) {
            double next_x = place_on(size, kf_number_at(run, "size"));
            double next_y = place_on(time, mean_in(run, row));
            if (x > 0) {
                put_line(svg, x, y, next_x, next_y, colour, "stroke-width='1.8'");
            }
            x = next_x;
            y = next_y;
            fprintf(svg, "<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s'/>\n", x, y, colour);
        }
    }
}

void kf_draw_sizes(const char *path, const json_t *runs) {
    const json_t *largest = json_array_get(runs, json_array_size(runs) - 1);
    double names;
    json_t *rows = rows_to_draw(largest, &names);
    axis size = {kf_number_at(json_array_get(runs, 0), "size"), kf_number_at(largest, "size"), 70,
                 620};
    axis time = {.from = 40 + fmax(400, LINE_HEIGHT * (double)json_array_size(rows)), .to = 40};
    size_t index;
    const json_t *item;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_array_foreach(rows, index, item) {
            include(&time, mean_in(json_array_get(runs, i), item));
        }
    }
    double width = size.to + names + 90;
    kf_draft draft =
        open_chart(path, width, time.from + 84,
                   "Mean time per puzzle against size (log-log: the slope is the power of N)");
    FILE *svg = draft.stream;
    double ticks[MOST_TICKS];
    for (int i = 0, count = ticks_of(time, ticks); i < count; i++) {
        double ns = ticks[i];
        put_line(svg, size.from, place_on(time, ns), size.to, place_on(time, ns), "#dddddd", "");
        put_text(svg, size.from - 8, place_on(time, ns), "end", INK, tick_label(ns).text);
    }
    double labelled = 0;
    json_array_foreach(runs, index, item) {
        double x = place_on(size, kf_number_at(item, "size"));
        if (x > labelled + 24 && (item == largest || x < size.to - 24)) {
            put_line(svg, x, time.from, x, time.to, "#eeeeee", "");
            put_text(svg, x, time.from + 14, "middle", INK,
                     kf_format("%g", kf_number_at(item, "size")).text);
            labelled = x;
        }
    }
    put_text(svg, (size.from + size.to) / 2, time.from + 36, "middle", INK, "N, the lock's size");
    if (json_object_get(json_object_get(json_array_get(rows, 0), "families"), "sparse")) {
        put_text(svg, width / 2, time.from + 64, "middle", FAINT,
                 "At small N nearly all sparse locks have no holes, and puzzles repeat.");
    }
    draw_slopes(svg, size, time);
    double y = 0; // of the last name, so that the next keeps clear of it
    json_array_foreach(rows, index, item) {
        const char *colour = line_colours[index % KF_COUNT(line_colours)];
        double ns = kf_row_time(item, "geomean");
        draw_line(svg, runs, item, size, time, colour);
        y = fmax(y + LINE_HEIGHT, place_on(time, ns));
        put_text(svg, size.to + 10, y, "start", colour,
                 kf_format("%s, %s", kf_string_at(item, "name"), kf_duration(ns).text).text);
    }
    close_chart(&draft);
    json_decref(rows);
}
