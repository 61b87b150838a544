#include "bench/reports/svg.h"

#include "base/array.h"
#include "base/document.h"

#include <math.h>
#include <stdlib.h>

static const double FONT_SIZE = 13;
static const double CHARACTER_WIDTH = 7.5; // at that size, in the widest of the usual fonts
static const double SMALL_FONT_SIZE = 10.5;
static const double PAPER_MARGIN = 12;

static void put_escaped(FILE *out, const char *text) {
    g_autofree char *printable = g_strdup(text);
    kf_make_printable(printable, false);
    kf_put_escaped((kf_document){out, KF_HTML}, printable);
}

double kf_svg_width_of(const char *text) {
    return CHARACTER_WIDTH * kf_text_width(text);
}

int kf_svg_characters_in(double width) {
    return (int)(width / CHARACTER_WIDTH);
}

void kf_svg_text(kf_svg *svg, double x, double y, const char *anchor, const char *style,
                 const char *text) {
    fprintf(svg->body, "<text x='%.1f' y='%.1f' text-anchor='%s' %s>", x, y + 4.5, anchor, style);
    put_escaped(svg->body, text);
    fputs("</text>\n", svg->body);
}

void kf_svg_line(kf_svg *svg, double x1, double y1, double x2, double y2, const char *style) {
    fprintf(svg->body, "<path d='M%.1f %.1f L%.1f %.1f' %s/>\n", x1, y1, x2, y2, style);
}

static void put_wrapped(kf_svg *svg, const char *text, const char *style, double font_size) {
    int width = kf_svg_characters_in(svg->canvas.width * FONT_SIZE / font_size);
    g_autofree char *sized = g_strdup_printf("%s font-size='%g'", style, font_size);
    g_auto(GStrv) lines = kf_wrap(text, width);
    for (char **line = lines; *line; line++) {
        kf_svg_text(svg, 0, svg->y + font_size / 2, "start", sized, kf_clipped(*line, width));
        svg->y += font_size + 3;
    }
}

void kf_svg_open(kf_svg *svg, kf_canvas canvas, const char *title) {
    *svg = (kf_svg){.canvas = canvas, .title = title};
    svg->body = open_memstream(&svg->text, &svg->length);
    if (!svg->body) {
        kf_die("out of memory");
    }
    if (canvas.stands_alone) {
        put_wrapped(svg, title, KF_INK " font-weight='bold'", FONT_SIZE);
        svg->y += 6;
    }
}

void kf_svg_close(kf_svg *svg, const char *caption) {
    FILE *out = svg->canvas.out;
    bool stands_alone = svg->canvas.stands_alone;
    put_wrapped(svg, stands_alone ? caption : "", KF_FAINT_INK, SMALL_FONT_SIZE);
    fclose(svg->body);
    double margin = stands_alone ? PAPER_MARGIN : 4;
    double width = svg->canvas.width + 2 * margin;
    double height = ceil(svg->y) + 2 * margin;
    fprintf(out,
            "<svg%s width='%.0f' height='%.0f' viewBox='%.0f %.0f %.0f %.0f' "
            "font-family='sans-serif' font-size='%g' role='img' aria-label='",
            stands_alone ? " xmlns='http://www.w3.org/2000/svg' color='#222222'" : "", width,
            height, -margin, -margin, width, height, FONT_SIZE);
    put_escaped(out, svg->title);
    fputs("'>\n", out);
    if (stands_alone) {
        fprintf(out, "<rect x='%.0f' y='%.0f' width='100%%' height='100%%' fill='white'/>\n",
                -margin, -margin);
    }
    fprintf(out, "%s</svg>\n", svg->text);
    free(svg->text);
}

double kf_place_on(kf_axis axis, double value) {
    double share = log(value / axis.least) / log(axis.most / axis.least);
    return axis.from + (axis.to - axis.from) * fmin(fmax(share, 0), 1);
}

void kf_include(kf_axis *axis, double value) {
    static const double ROOM = 1.25;
    if (value > 0) {
        axis->least = axis->least > 0 ? fmin(axis->least, value / ROOM) : value / ROOM;
        axis->most = fmax(axis->most, value * ROOM);
    }
}

// The ticks in one decade, from sparse to dense. Each list ends with 0.
static const double tick_digits[][8] = {{1}, {1, 3}, {1, 2, 5}, {1, 1.5, 2, 3, 4, 5, 7}};
static const double closest_ticks[] = {10, 3, 2, 1.25}; // as a ratio, in each list

int kf_ticks_of(kf_axis axis, double spacing, double ticks[KF_MOST_TICKS]) {
    double least_ratio = pow(axis.most / axis.least, spacing / fabs(axis.to - axis.from));
    int list = KF_COUNT(tick_digits) - 1;
    while (list > 0 && closest_ticks[list] < least_ratio) {
        list--;
    }
    int count = 0;
    for (int decade = -2; decade < 12; decade++) {
        for (const double *digit = tick_digits[list]; *digit > 0; digit++) {
            double tick = *digit * pow(10, decade);
            bool has_room = count == 0 || tick >= least_ratio * ticks[count - 1];
            if (tick > axis.least && tick < axis.most && has_room && count < KF_MOST_TICKS) {
                ticks[count++] = tick;
            }
        }
    }
    return count;
}
