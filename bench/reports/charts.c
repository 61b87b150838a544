#include "bench/reports/charts.h"

#include "base/array.h"
#include "base/json.h"
#include "bench/reports/provenance.h"
#include "bench/reports/svg.h"
#include "bench/reports/timings.h"

#include <math.h>

// Each shows on white and on black, and is far from those just before it.
static const char *const colours[] = {"#2f7ed8", "#e8710a", "#1a9e66", "#d6409f",
                                      "#b39200", "#8f6bf0", "#12a5b8", "#e5484d",
                                      "#7a9f1a", "#a9714b", "#6f87a6"};
static const char FLOOR_COLOUR[] = "#8c8c8c";

// The shapes differ, since the colours tell the builds apart.
typedef enum { DOT, SQUARE, DIAMOND } shape;
static const double MARK_WIDTH = 8; // a shorter interval lies within its mark

// A time whose interval reaches further than this is drawn faintly.
static const double FIRM_REACH = 0.1;

static const char *colour_of(const json_t *row, size_t rank) {
    return kf_is_floor(row) ? FLOOR_COLOUR : colours[rank % KF_COUNT(colours)];
}

static kf_text tick_label(double ns) {
    if (ns < 1e3) {
        return kf_format("%g ns", ns);
    }
    return ns < 1e6 ? kf_format("%g µs", ns / 1e3) : kf_format("%g ms", ns / 1e6);
}

static void put_shape(kf_svg *svg, shape kind, double x, double y, const char *colour) {
    static const char *const paths[] = {
        [DOT] = "m-4 0 a4 4 0 1 0 8 0 a4 4 0 1 0 -8 0",
        [SQUARE] = "m-4 -4 h8 v8 h-8 z",
        [DIAMOND] = "m0 -5 l4.5 5 l-4.5 5 l-4.5 -5 z",
    };
    fprintf(svg->body, "<path d='M%.1f %.1f %s' fill='%s' stroke='%s' stroke-width='1.4'/>\n", x, y,
            paths[kind], kind == SQUARE ? "none" : colour, colour);
}

static void begin_mark(kf_svg *svg, const json_t *cell) {
    double reach = kf_reach_of(cell);
    fprintf(svg->body, "<g opacity='%.2f'>",
            reach > FIRM_REACH ? fmax(0.45, sqrt(FIRM_REACH / reach)) : 1);
}

static void put_time(kf_svg *svg, kf_axis time, double y, const json_t *cell, shape kind,
                     const char *colour) {
    begin_mark(svg, cell);
    double low = kf_place_on(time, kf_number_at(cell, "low"));
    double high = kf_place_on(time, kf_number_at(cell, "high"));
    if (high - low > MARK_WIDTH) {
        fprintf(svg->body, "<path d='M%.1f %.1f v8 m0 -4 H%.1f m0 -4 v8' fill='none' stroke='%s'/>",
                low, y - 4, high, colour);
    }
    put_shape(svg, kind, kf_place_on(time, kf_number_at(cell, "ns")), y, colour);
    fputs("</g>\n", svg->body);
}

// An interval that says next to nothing runs off the axis, and does not squeeze the rest.
static void include_times(kf_axis *time, const json_t *rows, const char *column) {
    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        const json_t *cell = kf_row_cell(row, column);
        double ns = kf_number_at(cell, "ns");
        kf_include(time, ns);
        if (kf_reach_of(cell) > 0) {
            kf_include(time, fmax(kf_number_at(cell, "low"), ns / 2));
            kf_include(time, fmin(kf_number_at(cell, "high"), ns * 2));
        }
    }
}

static kf_text title_at_size(const char *subject, const json_t *result) {
    kf_text sizes = kf_sizes_of(result);
    return kf_format("%s%s%s", subject, sizes.text[0] ? " at " : "", sizes.text);
}

static void close_chart(kf_svg *svg, kf_canvas canvas, const json_t *result, const char *title) {
    kf_svg_small_print(svg, kf_provenance_of(result).text);
    kf_svg_close(svg, canvas.out, title, canvas.stands_alone);
}

// A chart with a row for each build. Where there is room, a row is its label, its plot and its
// values, side by side. Elsewhere the plot lies below the label and the first value.
typedef struct {
    kf_svg svg;
    const json_t *result;
    json_t *rows;
    bool by_commit;
    kf_text title;

    bool is_stacked;
    double label_width, plot_height;
    kf_axis axis;
    double top; // of the first row
} row_chart;

static const double VALUE_WIDTH = 108;

static kf_text label_of(const row_chart *c, const json_t *row) {
    return c->by_commit ? kf_commit_title(json_object_get(row, "build"))
                        : kf_row_title(c->result, row);
}

static void open_rows(row_chart *c, kf_canvas canvas, int values) {
    kf_svg_open(&c->svg, canvas.width);
    kf_svg_title(&c->svg, c->title.text);
    double widest = 0;
    size_t index;
    const json_t *row;
    json_array_foreach(c->rows, index, row) {
        widest = fmax(widest, kf_svg_width_of(label_of(c, row).text));
    }
    c->is_stacked = canvas.width < KF_WIDE_CHART;
    if (c->is_stacked) {
        c->label_width = canvas.width - (values ? VALUE_WIDTH : 0);
        c->axis.from = 6;
        c->axis.to = canvas.width - 6;
    } else {
        c->axis.to = canvas.width - values * VALUE_WIDTH - 6;
        c->label_width = fmin(widest + 1, c->axis.to / 2);
        c->axis.from = c->label_width + 14;
    }
    c->top = c->svg.y;
}

static double row_height(const row_chart *c) {
    return c->plot_height + (c->is_stacked ? KF_LINE_HEIGHT + 8 : 8);
}

// The middle of a row's plot, and that of its text.
static double plot_y(const row_chart *c, size_t index) {
    return c->top + row_height(c) * ((double)index + 1) - c->plot_height / 2 - 4;
}

static double text_y(const row_chart *c, size_t index) {
    return plot_y(c, index) - (c->is_stacked ? (c->plot_height + KF_LINE_HEIGHT) / 2 : 0);
}

// Every other row has a band behind it, which shows what belongs to its label.
static void put_labels(row_chart *c) {
    size_t index;
    const json_t *row;
    json_array_foreach(c->rows, index, row) {
        if (index % 2 == 0) {
            fprintf(c->svg.body,
                    "<rect x='-4' y='%.1f' width='%g' height='%g' " KF_INK " opacity='.05'/>\n",
                    c->top + row_height(c) * (double)index, c->svg.width + 8, row_height(c));
        }
        kf_text label = kf_clipped(label_of(c, row).text, kf_svg_characters_in(c->label_width));
        kf_svg_text(&c->svg, 0, text_y(c, index), "start", KF_INK, label.text);
    }
    c->svg.y = c->top + row_height(c) * (double)json_array_size(c->rows);
}

// The line is broken where it would cross a row's text.
static void put_tick(row_chart *c, double value, const char *label) {
    double x = kf_place_on(c->axis, value);
    double reach = (c->is_stacked ? c->plot_height : row_height(c)) / 2;
    fputs("<path d='", c->svg.body);
    for (size_t i = 0; i < json_array_size(c->rows); i++) {
        fprintf(c->svg.body, "M%.1f %.1f v%g", x, plot_y(c, i) - reach, 2 * reach);
    }
    fputs("' " KF_GRID_LINE "/>\n", c->svg.body);
    double half = kf_svg_width_of(label) / 2;
    kf_svg_text(&c->svg, fmin(fmax(x, half), c->svg.width - half), c->svg.y + 8, "middle",
                KF_FAINT_INK, label);
}

static void close_rows(row_chart *c, kf_canvas canvas, const char *legend) {
    c->svg.y += KF_LINE_HEIGHT + 8;
    kf_svg_small_print(&c->svg, legend);
    close_chart(&c->svg, canvas, c->result, c->title.text);
    json_decref(c->rows);
}

typedef struct {
    const char *name;
    shape shape;
} column;

static double value_x(const row_chart *c, int index, int count) {
    return c->svg.width - (c->is_stacked ? 0 : (count - 1 - index) * VALUE_WIDTH);
}

static void put_column_titles(row_chart *c, const column *columns, int count) {
    double y = c->top + KF_LINE_HEIGHT / 2;
    for (int i = 0; i < count; i++) {
        double right = c->svg.width - (count - 1 - i) * VALUE_WIDTH;
        kf_svg_text(&c->svg, right, y, "end", KF_INK, columns[i].name);
        put_shape(&c->svg, columns[i].shape, right - kf_svg_width_of(columns[i].name) - 12, y,
                  "currentColor");
    }
    c->top += KF_LINE_HEIGHT + 4;
}

static void put_row_of_times(row_chart *c, size_t index, const column *columns, int count) {
    const json_t *row = json_array_get(c->rows, index);
    double y = plot_y(c, index);
    kf_svg_line(&c->svg, c->axis.from, y, c->axis.to, y, KF_GRID_LINE);
    for (int i = 0; i < count; i++) {
        const json_t *cell = kf_row_cell(row, columns[i].name);
        if (cell) {
            put_time(&c->svg, c->axis, y, cell, columns[i].shape,
                     colour_of(row, c->by_commit ? 0 : index));
        }
        if (cell && (i == 0 || !c->is_stacked)) {
            kf_svg_text(&c->svg, value_x(c, i, count), text_y(c, index), "end", KF_INK,
                        kf_time_with_interval(cell).text);
        }
    }
}

static void join_rows(row_chart *c) {
    fputs("<polyline points='", c->svg.body);
    size_t index;
    const json_t *row;
    json_array_foreach(c->rows, index, row) {
        fprintf(c->svg.body, "%.1f,%.1f ", kf_place_on(c->axis, kf_row_time(row, "geomean")),
                plot_y(c, index));
    }
    fprintf(c->svg.body, "' fill='none' stroke='%s' stroke-width='2' opacity='.45'/>\n",
            colours[0]);
}

static void draw_times(row_chart *c, kf_canvas canvas, const column *columns, int count) {
    c->plot_height = 16;
    for (int i = 0; i < count; i++) {
        include_times(&c->axis, c->rows, columns[i].name);
    }
    open_rows(c, canvas, count);
    if (count > 1) {
        put_column_titles(c, columns, count);
    }
    if (c->by_commit && !c->is_stacked) { // else the line would cross the subjects
        join_rows(c);
    }
    put_labels(c);
    double ticks[KF_MOST_TICKS];
    int tick_count = kf_ticks_of(c->axis, 58, ticks);
    for (int i = 0; i < tick_count; i++) {
        put_tick(c, ticks[i], tick_label(ticks[i]).text);
    }
    for (size_t i = 0; i < json_array_size(c->rows); i++) {
        put_row_of_times(c, i, columns, count);
    }
    close_rows(c, canvas,
               kf_format("Log scale; left is faster. A bar is the interval%s, and a faint mark is "
                         "an uncertain one.",
                         kf_is_comparison(c->result) ? " of the ratio to A" : " at 95%")
                   .text);
}

void kf_draw_ladder(kf_canvas canvas, const json_t *result) {
    static const column all[] = {{"geomean", DOT}, {"searched", SQUARE}, {"worst", DIAMOND}};
    column columns[KF_COUNT(all)];
    int count = 0;
    for (int i = 0; i < KF_COUNT(all); i++) {
        if (kf_has_column(result, all[i].name)) {
            columns[count++] = all[i];
        }
    }
    row_chart c = {.result = result,
                   .rows = kf_ranked_rows(result),
                   .title = title_at_size("Time per puzzle", result)};
    draw_times(&c, canvas, columns, count);
}

void kf_draw_family(kf_canvas canvas, const json_t *result, const char *family) {
    row_chart c = {
        .result = result, .rows = kf_ranked_rows(result), .title = title_at_size(family, result)};
    for (size_t i = 0; kf_family_at(result, i); i++) {
        include_times(&c.axis, c.rows, kf_family_at(result, i));
    }
    draw_times(&c, canvas, &(column){family, DOT}, 1);
}

void kf_draw_trend(kf_canvas canvas, const json_t *result) {
    row_chart c = {.result = result,
                   .rows = kf_rows_by_commit(result),
                   .by_commit = true,
                   .title = title_at_size("Mean time by commit, oldest first,", result)};
    draw_times(&c, canvas, &(column){"geomean", DOT}, 1);
}

static const json_t *spread_of(const json_t *row) {
    return json_object_get(json_object_get(row, "build"), "spread");
}

// Where a bin begins.
static double edge_of(const json_t *spread, size_t bin) {
    return kf_number_at(spread, "from") * pow(kf_number_at(spread, "step"), (double)bin - 0.5);
}

static void put_histogram(row_chart *c, size_t index) {
    const json_t *row = json_array_get(c->rows, index);
    const json_t *spread = spread_of(row);
    const json_t *turns = json_object_get(spread, "turns");
    double base = plot_y(c, index) + c->plot_height / 2;
    double most = 0;
    size_t bin;
    const json_t *count;
    json_array_foreach(turns, bin, count) {
        most = fmax(most, json_number_value(count));
    }
    kf_svg_line(&c->svg, c->axis.from, base, c->axis.to, base, KF_GRID_LINE);
    fputs("<path d='", c->svg.body);
    json_array_foreach(turns, bin, count) {
        if (json_number_value(count) > 0) {
            fprintf(c->svg.body, "M%.1f %.1f v-%.1f H%.1f V%.1f z",
                    kf_place_on(c->axis, edge_of(spread, bin)), base,
                    fmax(1, c->plot_height * json_number_value(count) / most),
                    kf_place_on(c->axis, edge_of(spread, bin + 1)), base);
        }
    }
    fprintf(c->svg.body, "' fill='%s'/>\n", colour_of(row, index));
}

void kf_draw_spread(kf_canvas canvas, const json_t *result) {
    static const double ticks[] = {0.25, 0.5, 0.7, 1, 1.5, 2, 4};
    row_chart c = {.result = result,
                   .rows = kf_ranked_rows(result),
                   .title = title_at_size("Turns by their time", result),
                   .plot_height = 30,
                   .axis = {.least = 0.6, .most = 1.7}};
    size_t index;
    const json_t *row;
    json_array_foreach(c.rows, index, row) {
        const json_t *spread = spread_of(row);
        kf_include(&c.axis, edge_of(spread, 0));
        kf_include(&c.axis, edge_of(spread, json_array_size(json_object_get(spread, "turns"))));
    }
    open_rows(&c, canvas, 0);
    put_labels(&c);
    for (int i = 0; i < KF_COUNT(ticks); i++) {
        if (ticks[i] > c.axis.least && ticks[i] < c.axis.most) {
            put_tick(&c, ticks[i], kf_format("%g×", ticks[i]).text);
        }
    }
    for (size_t i = 0; i < json_array_size(c.rows); i++) {
        put_histogram(&c, i);
    }
    close_rows(&c, canvas,
               "A turn's time over that build's usual one for the family. Turns beyond 0.25× or 4× "
               "are counted there.");
}

// Slopes to hold the lines against, in the top left corner, which slow builds leave empty.
static void draw_slopes(kf_svg *svg, kf_axis size, kf_axis time) {
    static const char *const powers[] = {"N", "N²", "N³"};
    double x = size.from + 14;
    double y = time.to + 70;
    double run = (size.to - size.from) / log(size.most / size.least);
    double rise = (time.from - time.to) / log(time.most / time.least);
    double scale = fmin(56 / (KF_COUNT(powers) * rise), (size.to - size.from) / 3 / run);
    if (rise * scale < 9) {
        return; // their names would overlap
    }
    for (int power = 1; power <= KF_COUNT(powers); power++) {
        double top = y - power * rise * scale;
        kf_svg_line(svg, x, y, x + run * scale, top,
                    "stroke='currentColor' opacity='.5' stroke-dasharray='4 3'");
        kf_svg_text(svg, x + run * scale + 5, top, "start", KF_FAINT_INK, powers[power - 1]);
    }
}

static void draw_line(kf_svg *svg, const json_t *runs, const char *name, kf_axis size, kf_axis time,
                      const char *colour) {
    size_t index;
    const json_t *run;
    double x = 0;
    double y = 0;
    json_array_foreach(runs, index, run) {
        const json_t *cell = kf_row_cell(kf_row_named(run, name), "geomean");
        if (!cell) {
            continue;
        }
        double next_x = kf_place_on(size, kf_number_at(run, "size"));
        double next_y = kf_place_on(time, kf_number_at(cell, "ns"));
        kf_text stroke = kf_format("stroke='%s' stroke-width='1.6'", colour);
        if (x > 0) {
            kf_svg_line(svg, x, y, next_x, next_y, stroke.text);
        }
        x = next_x;
        y = next_y;
        begin_mark(svg, cell);
        if (kf_reach_of(cell) > 0) {
            kf_svg_line(svg, x, kf_place_on(time, kf_number_at(cell, "low")), x,
                        kf_place_on(time, kf_number_at(cell, "high")), stroke.text);
        }
        fprintf(svg->body, "<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s'/></g>\n", x, y, colour);
    }
}

static void draw_grid(kf_svg *svg, const json_t *runs, kf_axis size, kf_axis time) {
    double ticks[KF_MOST_TICKS];
    int count = kf_ticks_of(time, 30, ticks);
    for (int i = 0; i < count; i++) {
        double y = kf_place_on(time, ticks[i]);
        kf_svg_line(svg, size.from, y, size.to, y, KF_GRID_LINE);
        kf_svg_text(svg, size.from - 8, y, "end", KF_FAINT_INK, tick_label(ticks[i]).text);
    }
    double labelled = 0;
    size_t index;
    const json_t *run;
    json_array_foreach(runs, index, run) {
        double x = kf_place_on(size, kf_number_at(run, "size"));
        if (index + 1 == json_array_size(runs) || (x > labelled + 24 && x < size.to - 24)) {
            kf_svg_line(svg, x, time.from, x, time.to, KF_GRID_LINE);
            kf_svg_text(svg, x, time.from + 12, "middle", KF_FAINT_INK,
                        kf_format("%g", kf_number_at(run, "size")).text);
            labelled = x;
        }
    }
    kf_svg_text(svg, (size.from + size.to) / 2, time.from + 30, "middle", KF_INK,
                "N, the lock's size");
    svg->y = time.from + 46;
}

// The names stand at the ends of their lines, slowest first; or below, if there is no room there.
void kf_draw_sizes(kf_canvas canvas, const json_t *runs) {
    static const char title[] = "Mean time per puzzle against size";
    const json_t *largest = json_array_get(runs, json_array_size(runs) - 1);
    json_t *rows = kf_ranked_rows(largest);
    size_t count = json_array_size(rows);
    bool names_below = canvas.width < KF_WIDE_CHART;
    kf_svg svg;
    kf_svg_open(&svg, canvas.width);
    kf_svg_title(&svg, title);
    kf_axis size = {kf_number_at(json_array_get(runs, 0), "size"), kf_number_at(largest, "size"),
                    60, canvas.width - (names_below ? 10 : 290)};
    kf_axis time = {.from = svg.y + fmax(360, KF_LINE_HEIGHT * (double)count), .to = svg.y};
    for (size_t i = 0; i < json_array_size(runs); i++) {
        include_times(&time, json_object_get(json_array_get(runs, i), "implementations"),
                      "geomean");
    }
    draw_grid(&svg, runs, size, time);
    draw_slopes(&svg, size, time);
    size_t rivals = count;
    while (rivals > 0 && kf_is_floor(json_array_get(rows, rivals - 1))) {
        rivals--;
    }
    double x = names_below ? 6 : size.to + 16;
    double y = names_below ? svg.y - KF_LINE_HEIGHT / 2 : 0;
    for (size_t i = 0; i < count; i++) {
        size_t rank = i < rivals ? rivals - 1 - i : i;
        const json_t *row = json_array_get(rows, rank);
        const char *colour = colour_of(row, rank);
        double ns = kf_row_time(row, "geomean");
        draw_line(&svg, runs, kf_string_at(row, "name"), size, time, colour);
        y = fmax(y + KF_LINE_HEIGHT, kf_place_on(time, ns));
        kf_text name =
            kf_clipped(kf_string_at(row, "name"), kf_svg_characters_in(canvas.width - x - 70));
        put_shape(&svg, DOT, x, y, colour);
        kf_svg_text(&svg, x + 10, y, "start", KF_INK,
                    kf_format("%s, %s", name.text, kf_duration(ns).text).text);
    }
    svg.y = fmax(svg.y, y + KF_LINE_HEIGHT);
    kf_svg_small_print(&svg, "Log-log, so a line's slope is the power of N. At small N nearly all "
                             "sparse locks have no holes, and puzzles repeat.");
    close_chart(&svg, canvas, largest, title);
    json_decref(rows);
}

// `rows` has a number for each row, with bit c for column c.
static void put_grid(kf_svg *svg, const json_t *rows, const char *name, double left, double cell) {
    size_t size = json_array_size(rows);
    double top = KF_LINE_HEIGHT + 2;
    double side = cell * (double)size;
    kf_svg_text(svg, left, KF_LINE_HEIGHT / 2, "start", KF_FAINT_INK,
                kf_format("%s, %zu×%zu", name, size, size).text);
    fprintf(svg->body,
            "<g transform='translate(%g %g) scale(%g)' fill='currentColor'>"
            "<rect width='%zu' height='%zu' opacity='.08'/><path opacity='.7' d='",
            left, top, cell, size, size);
    for (size_t row = 0; row < size; row++) {
        json_int_t bits = json_integer_value(json_array_get(rows, row));
        for (size_t at = 0; at < size; at++) {
            if (bits >> at & 1) {
                fprintf(svg->body, "M%zu %zuh.9v.9h-.9z", at, row);
            }
        }
    }
    fputs("'/></g>\n", svg->body);
    svg->y = fmax(svg->y, top + side);
}

void kf_draw_puzzle(kf_canvas canvas, const json_t *puzzle) {
    const json_t *lock = json_object_get(puzzle, "lock");
    double side = (canvas.width - 20) / 2;
    double cell = side / fmax((double)json_array_size(lock), 8);
    kf_svg svg;
    kf_svg_open(&svg, canvas.width);
    put_grid(&svg, json_object_get(puzzle, "key"), "key", 0, cell);
    put_grid(&svg, lock, "lock", canvas.width - side, cell);
    kf_svg_close(&svg, canvas.out, "A key and a lock", canvas.stands_alone);
}
