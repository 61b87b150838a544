#include "bench/reports/charts.h"

#include "base/array.h"
#include "bench/reports/notes.h"

#include <math.h>

// Each shows on white and on black, and is far from those just before it.
static const char *const colours[] = {"#2f7ed8", "#e8710a", "#1a9e66", "#d6409f",
                                      "#b39200", "#8f6bf0", "#12a5b8", "#e5484d",
                                      "#7a9f1a", "#a9714b", "#6f87a6"};

static const double SYMBOL_WIDTH = 8; // a shorter interval lies within its symbol
static const double VALUE_WIDTH = 112;

static const char *colour_of(const kf_row *row, int rank) {
    return row->kind == KF_FLOOR_ROW ? "#8c8c8c" : colours[rank % KF_COUNT(colours)];
}

static kf_word tick_label(double ns) {
    static const char *const units[] = {"ns", "µs", "ms"};
    int unit = 0;
    for (; unit + 1 < KF_COUNT(units) && ns >= 1000; unit++) {
        ns /= 1000;
    }
    kf_word word;
    g_snprintf(word.text, sizeof word.text, "%g %s", ns, units[unit]);
    return word;
}

// The shape tells the scopes apart, since the colour tells the builds apart.
static void put_symbol(kf_svg *svg, int scope, double x, double y, const char *colour) {
    const char *path = "m-4 0 a4 4 0 1 0 8 0 a4 4 0 1 0 -8 0"; // a disc
    if (scope == KF_SEARCHED) {
        path = "m-4 -4 h8 v8 h-8 z"; // a square
    } else if (scope == KF_WORST) {
        path = "m0 -5 l4.5 5 l-4.5 5 l-4.5 -5 z"; // a diamond
    }
    fprintf(svg->body, "<path d='M%.1f %.1f %s' fill='%s' stroke='%s' stroke-width='1.4'/>\n", x, y,
            path, scope == KF_SEARCHED ? "none" : colour, colour);
}

// An interval that says next to nothing runs off the axis, and does not squeeze the rest.
static void include_times(kf_axis *axis, const kf_row_list *rows, int scope) {
    for (int i = 0; i < rows->count; i++) {
        kf_estimate ns = rows->at[i]->times[scope].ns;
        kf_include(axis, ns.value);
        kf_include(axis, ns.low > 0 ? fmax(ns.low, ns.value / 2) : 0);
        kf_include(axis, fmin(ns.high, ns.value * 2));
    }
}

const char *kf_how_to_read_times(const kf_result *result) {
    return result->is_comparison ? "The scale is logarithmic, and left is faster. A bar or a ± is "
                                   "the interval of the ratio to A, so A has none."
                                 : "The scale is logarithmic, and left is faster. A bar is a "
                                   "time's 95% interval.";
}

static void close_chart(kf_svg *svg, const kf_result *result, const char *how_to_read) {
    g_autofree char *origin = kf_origin_of_builds(result);
    g_autofree char *caption = g_strconcat(how_to_read, " ", origin, NULL);
    kf_svg_close(svg, caption);
}

// A chart with a row for each build. Where there is room, a row is its label, its plot and its
// values, side by side. Elsewhere the plot lies below the label and the value.
typedef struct {
    kf_svg svg;
    const kf_result *result;
    kf_row_list rows;
    bool by_commit;
    int values; // columns of them
    double plot_height;
    kf_axis axis;

    bool is_stacked;
    double top; // of the first row
} row_chart;

static char *label_of(const row_chart *chart, const kf_row *row) {
    if (!chart->by_commit) {
        return kf_ranking_title(chart->result, row);
    }
    return row->subject ? g_strdup_printf("%.7s %s", row->commit, row->subject)
                        : g_strdup("work tree");
}

static double row_height(const row_chart *chart) {
    return chart->plot_height + (chart->is_stacked ? KF_LINE_HEIGHT + 8 : 8);
}

// The middle of a row's plot, and that of its text.
static double plot_y(const row_chart *chart, int index) {
    return chart->top + row_height(chart) * (index + 1) - chart->plot_height / 2 - 4;
}

static double text_y(const row_chart *chart, int index) {
    return plot_y(chart, index) -
           (chart->is_stacked ? (chart->plot_height + KF_LINE_HEIGHT) / 2 : 0);
}

// Places the axis, and returns the room that is left for a label.
static double lay_out(row_chart *chart) {
    double width = chart->svg.canvas.width;
    chart->is_stacked = width < KF_WIDE_CHART;
    chart->top = chart->svg.y;
    if (chart->is_stacked) {
        chart->axis.from = 6;
        chart->axis.to = width - 6;
        return width - chart->values * VALUE_WIDTH;
    }
    double widest = 0;
    for (int i = 0; i < chart->rows.count; i++) {
        g_autofree char *label = label_of(chart, chart->rows.at[i]);
        widest = fmax(widest, kf_svg_width_of(label));
    }
    chart->axis.to = width - chart->values * VALUE_WIDTH - 6;
    chart->axis.from = fmin(widest + 1, chart->axis.to / 2) + 14;
    return chart->axis.from - 14;
}

// Every other row has a band behind it, which shows what belongs to its label.
static void put_rows(row_chart *chart) {
    int characters = kf_svg_characters_in(lay_out(chart));
    for (int i = 0; i < chart->rows.count; i++) {
        if (i % 2 == 0) {
            fprintf(chart->svg.body,
                    "<rect x='-4' y='%.1f' width='%g' height='%g' " KF_INK " opacity='.05'/>\n",
                    chart->top + row_height(chart) * i, chart->svg.canvas.width + 8,
                    row_height(chart));
        }
        g_autofree char *label = label_of(chart, chart->rows.at[i]);
        kf_svg_text(&chart->svg, 0, text_y(chart, i), "start", KF_INK,
                    kf_clipped(label, characters));
    }
    chart->svg.y = chart->top + row_height(chart) * chart->rows.count + KF_LINE_HEIGHT + 8;
}

// The line is broken where it would cross a row's text.
static void put_tick(row_chart *chart, double value, const char *label) {
    double x = kf_place_on(chart->axis, value);
    double reach = (chart->is_stacked ? chart->plot_height : row_height(chart)) / 2;
    fputs("<path d='", chart->svg.body);
    for (int i = 0; i < chart->rows.count; i++) {
        fprintf(chart->svg.body, "M%.1f %.1f v%g", x, plot_y(chart, i) - reach, 2 * reach);
    }
    fputs("' " KF_GRID_LINE "/>\n", chart->svg.body);
    double half = kf_svg_width_of(label) / 2;
    kf_svg_text(&chart->svg, fmin(fmax(x, half), chart->svg.canvas.width - half),
                chart->svg.y - KF_LINE_HEIGHT, "middle", KF_FAINT_INK, label);
}

// The right edge of a column of values.
static double column_x(const row_chart *chart, int index, int count) {
    return chart->svg.canvas.width - (count - 1 - index) * VALUE_WIDTH;
}

static void put_legend(row_chart *chart, const int *scopes, int count) {
    double y = chart->svg.y + KF_LINE_HEIGHT / 2;
    for (int i = 0; i < count; i++) {
        const char *name = kf_scope_name(chart->result, scopes[i]);
        double x = column_x(chart, i, count);
        kf_svg_text(&chart->svg, x, y, "end", KF_INK, name);
        put_symbol(&chart->svg, scopes[i], x - kf_svg_width_of(name) - 10, y, "currentColor");
    }
    chart->svg.y += KF_LINE_HEIGHT + 4;
}

static void put_time(row_chart *chart, int index, int scope) {
    kf_estimate ns = chart->rows.at[index]->times[scope].ns;
    const char *colour = colour_of(chart->rows.at[index], chart->by_commit ? 0 : index);
    double y = plot_y(chart, index);
    double low = kf_place_on(chart->axis, ns.low);
    double high = kf_place_on(chart->axis, ns.high);
    if (high - low > SYMBOL_WIDTH) {
        fprintf(chart->svg.body,
                "<path d='M%.1f %.1f v8 m0 -4 H%.1f m0 -4 v8' fill='none' stroke='%s'/>", low,
                y - 4, high, colour);
    }
    put_symbol(&chart->svg, scope, kf_place_on(chart->axis, ns.value), y, colour);
}

static void draw_times(row_chart *chart, kf_canvas canvas, const char *subject, const int *scopes,
                       int count) {
    kf_word sizes = kf_sizes_of(chart->result);
    g_autofree char *title = g_strconcat(subject, *sizes.text ? " at " : "", sizes.text, NULL);
    kf_svg_open(&chart->svg, canvas, title);
    chart->plot_height = 16;
    for (int i = 0; i < count; i++) {
        include_times(&chart->axis, &chart->rows, scopes[i]);
    }
    if (count > 1) {
        put_legend(chart, scopes, count);
    }
    put_rows(chart);
    double ticks[KF_MOST_TICKS];
    for (int i = kf_ticks_of(chart->axis, 58, ticks) - 1; i >= 0; i--) {
        put_tick(chart, ticks[i], tick_label(ticks[i]).text);
    }
    for (int index = 0; index < chart->rows.count; index++) {
        const kf_row *row = chart->rows.at[index];
        kf_svg_line(&chart->svg, chart->axis.from, plot_y(chart, index), chart->axis.to,
                    plot_y(chart, index), KF_GRID_LINE);
        for (int i = 0; i < count; i++) {
            if (kf_ns(row, scopes[i]) > 0) {
                put_time(chart, index, scopes[i]);
            }
            if (i < chart->values) {
                kf_svg_text(&chart->svg, column_x(chart, i, count), text_y(chart, index), "end",
                            KF_INK, kf_time_with_interval(&row->times[scopes[i]]).text);
            }
        }
    }
    g_autofree char *how_to_read = g_strconcat(
        kf_how_to_read_times(chart->result), " " KF_UNSTEADY_MARK " marks an unsteady time.", NULL);
    close_chart(&chart->svg, chart->result, how_to_read);
}

// On a page, a table beside it has the values.
void kf_draw_ladder(kf_canvas canvas, const kf_result *result) {
    int scopes[] = {KF_OVERALL, KF_SEARCHED, KF_WORST};
    int count = 0;
    for (int i = 0; i < KF_COUNT(scopes); i++) {
        if (kf_has_scope(result, scopes[i])) {
            scopes[count++] = scopes[i];
        }
    }
    row_chart chart = {.result = result,
                       .rows = kf_rows_in(result, KF_CHARTED),
                       .values = canvas.stands_alone ? count : 0};
    draw_times(&chart, canvas, "Time per puzzle", scopes, count);
}

void kf_draw_family(kf_canvas canvas, const kf_result *result, int family) {
    row_chart chart = {.result = result, .rows = kf_rows_in(result, KF_CHARTED), .values = 1};
    for (int other = 0; other < result->family_count; other++) {
        include_times(&chart.axis, &chart.rows, other);
    }
    draw_times(&chart, canvas, result->families[family], &family, 1);
}

void kf_draw_trend(kf_canvas canvas, const kf_result *result) {
    row_chart chart = {.result = result, .rows = kf_rows_in(result, KF_HISTORY), .by_commit = true};
    draw_times(&chart, canvas, "Overall time by commit", &(int){KF_OVERALL}, 1);
}

// Where a bin begins.
static double edge_of(const kf_spread *spread, int bin) {
    return spread->from * pow(spread->step, bin - 0.5);
}

static void put_histogram(row_chart *chart, int index) {
    const kf_spread *spread = &chart->rows.at[index]->spread;
    double base = plot_y(chart, index) + chart->plot_height / 2;
    int most = 1;
    for (int bin = 0; bin < spread->count; bin++) {
        most = kf_max(most, spread->slices[bin]);
    }
    kf_svg_line(&chart->svg, chart->axis.from, base, chart->axis.to, base, KF_GRID_LINE);
    fputs("<path d='", chart->svg.body);
    for (int bin = 0; bin < spread->count; bin++) {
        if (spread->slices[bin]) {
            fprintf(chart->svg.body, "M%.1f %.1f v-%.1f H%.1f V%.1f z",
                    kf_place_on(chart->axis, edge_of(spread, bin)), base,
                    fmax(1, chart->plot_height * spread->slices[bin] / most),
                    kf_place_on(chart->axis, edge_of(spread, bin + 1)), base);
        }
    }
    fprintf(chart->svg.body, "' fill='%s'/>\n", colour_of(chart->rows.at[index], index));
}

void kf_draw_spread(kf_canvas canvas, const kf_result *result) {
    static const double ticks[] = {0.25, 0.5, 0.7, 1, 1.5, 2, 4};
    row_chart chart = {.result = result,
                       .rows = kf_rows_in(result, KF_CHARTED),
                       .plot_height = 30,
                       .axis = {.least = 0.6, .most = 1.7}};
    for (int i = 0; i < chart.rows.count; i++) {
        const kf_spread *spread = &chart.rows.at[i]->spread;
        kf_include(&chart.axis, edge_of(spread, 0));
        kf_include(&chart.axis, edge_of(spread, spread->count));
    }
    kf_svg_open(&chart.svg, canvas, "Timed batches, by their time");
    put_rows(&chart);
    for (int i = 0; i < KF_COUNT(ticks); i++) {
        if (ticks[i] > chart.axis.least && ticks[i] < chart.axis.most) {
            g_autofree char *label = g_strdup_printf("%g×", ticks[i]);
            put_tick(&chart, ticks[i], label);
        }
    }
    for (int i = 0; i < chart.rows.count; i++) {
        put_histogram(&chart, i);
    }
    kf_svg_close(&chart.svg, "");
}

typedef struct {
    kf_svg svg;
    const GPtrArray *results;
    kf_axis size, time;
} size_chart;

static void put_grid_lines(size_chart *chart) {
    double ticks[KF_MOST_TICKS];
    for (int i = kf_ticks_of(chart->time, 30, ticks) - 1; i >= 0; i--) {
        double y = kf_place_on(chart->time, ticks[i]);
        kf_svg_line(&chart->svg, chart->size.from, y, chart->size.to, y, KF_GRID_LINE);
        kf_svg_text(&chart->svg, chart->size.from - 8, y, "end", KF_FAINT_INK,
                    tick_label(ticks[i]).text);
    }
    double labelled = 0;
    for (guint i = 0; i < chart->results->len; i++) {
        const kf_result *result = chart->results->pdata[i];
        double x = kf_place_on(chart->size, result->size);
        if (i + 1 == chart->results->len || (x > labelled + 24 && x < chart->size.to - 24)) {
            kf_svg_line(&chart->svg, x, chart->time.from, x, chart->time.to, KF_GRID_LINE);
            kf_svg_text(&chart->svg, x, chart->time.from + 12, "middle", KF_FAINT_INK,
                        kf_commas((uint64_t)result->size).text);
            labelled = x;
        }
    }
    kf_svg_text(&chart->svg, (chart->size.from + chart->size.to) / 2, chart->time.from + 30,
                "middle", KF_INK, "N, the lock's size");
    chart->svg.y = chart->time.from + 46;
}

// One path, with a bar at each size for the interval.
static void put_growth(size_chart *chart, const kf_result *largest, const kf_row *last,
                       const char *colour) {
    fprintf(chart->svg.body, "<path fill='none' stroke='%s' stroke-width='1.6' d='", colour);
    char command = 'M';
    for (guint i = 0; i < chart->results->len; i++) {
        const kf_result *result = chart->results->pdata[i];
        const kf_row *row = kf_same_build(result, largest, last);
        if (kf_ns(row, KF_OVERALL) > 0) {
            kf_estimate ns = row->times[KF_OVERALL].ns;
            double x = kf_place_on(chart->size, result->size);
            double y = kf_place_on(chart->time, ns.value);
            fprintf(chart->svg.body, "%c%.1f %.1f", command, x, y);
            if (ns.high > 0) {
                fprintf(chart->svg.body, "M%.1f %.1f V%.1f M%.1f %.1f", x,
                        kf_place_on(chart->time, ns.low), kf_place_on(chart->time, ns.high), x, y);
            }
            command = 'L';
        }
    }
    fputs("'/>\n", chart->svg.body);
}

// The names stand at the ends of their lines, slowest first; or below, if there is no room there.
void kf_draw_sizes(kf_canvas canvas, const GPtrArray *results) {
    const kf_result *smallest = results->pdata[0];
    const kf_result *largest = results->pdata[results->len - 1];
    kf_row_list rows = kf_rows_in(largest, KF_CHARTED);
    int rivals = kf_rows_in(largest, KF_RIVALS).count;
    bool names_below = canvas.width < KF_WIDE_CHART;
    size_chart chart = {.results = results};
    kf_svg_open(&chart.svg, canvas, "Overall time per puzzle against size");
    chart.size = (kf_axis){.least = smallest->size,
                           .most = largest->size,
                           .from = 60,
                           .to = canvas.width - (names_below ? 10 : 290)};
    chart.time =
        (kf_axis){.from = chart.svg.y + fmax(360, KF_LINE_HEIGHT * rows.count), .to = chart.svg.y};
    for (guint i = 0; i < results->len; i++) {
        kf_row_list of_size = kf_rows_in(results->pdata[i], KF_CHARTED);
        include_times(&chart.time, &of_size, KF_OVERALL);
    }
    put_grid_lines(&chart);
    double x = names_below ? 6 : chart.size.to + 16;
    double y = names_below ? chart.svg.y - KF_LINE_HEIGHT / 2 : 0;
    for (int i = 0; i < rows.count; i++) {
        int rank = i < rivals ? rivals - 1 - i : i; // the read floor stays last
        const kf_row *row = rows.at[rank];
        put_growth(&chart, largest, row, colour_of(row, rank));
        y = fmax(y + KF_LINE_HEIGHT, kf_place_on(chart.time, kf_ns(row, KF_OVERALL)));
        put_symbol(&chart.svg, KF_OVERALL, x, y, colour_of(row, rank));
        kf_svg_text(&chart.svg, x + 10, y, "start", KF_INK,
                    kf_clipped(row->label, kf_svg_characters_in(canvas.width - x - 10)));
    }
    chart.svg.y = fmax(chart.svg.y, y + KF_LINE_HEIGHT);
    close_chart(&chart.svg, largest, KF_HOW_TO_READ_SIZES);
}

static void put_cells(kf_svg *svg, const kf_bit_grid *grid, const char *name, double left,
                      double cell) {
    double top = KF_LINE_HEIGHT + 2;
    kf_svg_text(svg, left, KF_LINE_HEIGHT / 2, "start", KF_FAINT_INK, name);
    fprintf(svg->body,
            "<g transform='translate(%g %g) scale(%g)' fill='currentColor'>"
            "<rect width='%d' height='%d' fill-opacity='.08' stroke='#888' stroke-width='.1'/>"
            "<path opacity='.7' d='",
            left, top, cell, grid->size, grid->size);
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            if (grid->row[row] >> column & 1) {
                fprintf(svg->body, "M%d.05 %d.05h.9v.9h-.9z", column, row);
            }
        }
    }
    fputs("'/></g>\n", svg->body);
    svg->y = fmax(svg->y, top + cell * grid->size);
}

void kf_draw_key_and_lock(kf_canvas canvas, const kf_bit_grid *key, const kf_bit_grid *lock) {
    double side = (canvas.width - 20) / 2;
    double cell = side / kf_max(lock->size, 8);
    kf_svg svg;
    kf_svg_open(&svg, canvas, "A key and a lock");
    put_cells(&svg, key, "key", 0, cell);
    put_cells(&svg, lock, "lock", canvas.width - side, cell);
    kf_svg_close(&svg, "");
}
