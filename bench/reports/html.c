#include "bench/reports/html.h"

#include "base/array.h"
#include "bench/reports/charts.h"
#include "bench/reports/notes.h"
#include "bench/reports/tables.h"
#include "bench/reports/verdict.h"

static const char HEAD[] =
    "<html lang='en'>\n"
    "<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv='Content-Security-Policy' "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; --paper: #ffffff; --ink: #1f2328; --tint: #f2f5f9; }\n"
    "@media (prefers-color-scheme: dark) {\n"
    "  :root { --paper: #14171c; --ink: #e3e7ec; --tint: #212730; }\n"
    "}\n"
    "body { max-width: 56rem; margin: 0 auto; padding: 1rem 1rem 3rem; background: var(--paper);\n"
    "  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }\n"
    "h1 { font-size: 1rem; opacity: .7; }\n"
    "h2 { margin-top: 2.5rem; border-bottom: 1px solid #8884; }\n"
    "h3 { margin: 0; }\n"
    "figure p { margin: .3rem 0; }\n"
    ".example { display: flex; gap: .8rem; align-items: center; min-height: 7.5rem; }\n"
    ".example svg { flex: none; }\n"
    ".verdict { display: grid; gap: .4rem; padding: 1rem; border-left: 4px solid #2f7ed8;\n"
    "  background: var(--tint); }\n"
    ".verdict p { margin: 0; }\n"
    ".verdict p:first-child { font-size: 1.2rem; }\n"
    ".verdict:empty { display: none; }\n"
    ".notes p { margin: .3rem 0; font-size: 13px; opacity: .8; }\n"
    ".table { margin: 1rem 0; overflow-x: auto; }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums; }\n"
    "th, td { padding: .2rem .7rem; text-align: left; overflow-wrap: normal; }\n"
    "tr:nth-child(even) { background: var(--tint); }\n"
    ".r { text-align: right; }\n"
    "td.r { white-space: nowrap; }\n"
    "svg { display: block; max-width: 100%; height: auto; }\n"
    "figure { margin: 0; }\n"
    "summary { cursor: pointer; }\n"
    "code { display: block; max-height: 6rem; overflow-y: auto; font-size: 11px; user-select: all; "
    "}\n"
    ".grid { display: grid; gap: 2rem 4rem;\n"
    "  grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)); }\n"
    ".grid.small { gap: 2rem; grid-template-columns: repeat(auto-fill, minmax(16rem, 1fr)); }\n"
    ".narrow { display: none; }\n"
    "@media (max-width: 720px) {\n"
    "  .narrow { display: block; }\n"
    "  .wide { display: none; }\n"
    "  th, td { padding: .2rem .4rem; font-size: 12px; }\n"
    "}\n"
    "</style>\n";

enum { EXAMPLE_SIZE = 8, EXAMPLE_WIDTH = 164, WORST_WIDTH = 270 };

// A wide chart would shrink to nothing on a phone. So there are two, and the style shows one.
static const struct {
    const char *name;
    double width;
} screens[] = {{"wide", KF_WIDE_CHART}, {"narrow", KF_NARROW_CHART}};

static void put_chart(kf_document page, void (*draw)(kf_canvas, const kf_result *),
                      const kf_result *result) {
    for (int i = 0; i < KF_COUNT(screens); i++) {
        fprintf(page.out, "<div class='%s'>", screens[i].name);
        draw((kf_canvas){.out = page.out, .width = screens[i].width}, result);
        fputs("</div>\n", page.out);
    }
}

static void put_verdict(kf_document page, const kf_result *result) {
    fputs("<div class='verdict'>", page.out);
    kf_print_verdict(page, result);
    fputs("</div>\n", page.out);
}

static void put_ranking_table(kf_document page, const kf_result *result) {
    if (!result->is_comparison) {
        kf_tabulate(page, &kf_ranking_table, result);
    } else if (kf_is_pair(result)) {
        kf_tabulate(page, &kf_pair_table, result);
    } else {
        kf_tabulate(page, &kf_against_a_table, result);
        kf_tabulate(page, &kf_family_ratio_table, result);
    }
    kf_print_warnings(page, result);
}

// Its notes serve the whole page, whose charts show figures that no table has.
static void put_ranking(kf_document page, const kf_result *result, const GPtrArray *sizes) {
    kf_heading(page, "The ranking");
    kf_print_opening(page, result);
    kf_paragraph(page, "%s", kf_how_to_read_times(result));
    put_chart(page, kf_draw_ladder, result);
    put_ranking_table(page, result);
    kf_marks marks = kf_marks_of_result(result);
    for (guint i = 0; i < sizes->len; i++) {
        marks |= kf_marks_of_result(sizes->pdata[i]);
    }
    fputs("<div class='notes'>\n", page.out);
    kf_print_terms(page, result);
    kf_print_legend(page, marks);
    fputs("</div>\n", page.out);
}

// The first of the family's small puzzles that has a bump and a hole to show.
static void put_example(kf_document page, int family) {
    kf_random random = kf_seed_family(family, KF_USUAL_SEED);
    kf_puzzle puzzle;
    do {
        puzzle = kf_sample_puzzle(&random, family, EXAMPLE_SIZE, EXAMPLE_SIZE);
    } while (!kf_grid_count(&puzzle.key, KF_BUMP) || !kf_grid_count(&puzzle.lock, KF_HOLE));
    kf_bit_grid key = kf_bits_equal_to(&puzzle.key, KF_BUMP);
    kf_bit_grid lock = kf_bits_equal_to(&puzzle.lock, KF_BUMP);
    kf_draw_key_and_lock((kf_canvas){.out = page.out, .width = EXAMPLE_WIDTH}, &key, &lock);
}

static void put_families(kf_document page, const kf_result *result) {
    kf_heading(page, "Each family");
    kf_paragraph(page,
                 "Each has a small example of its puzzles. A filled cell is a bump, and an empty "
                 "one in a lock is a hole.");
    fputs("<div class='grid'>\n", page.out);
    for (int i = 0; i < result->family_count; i++) {
        int family = kf_family_named(result->families[i]);
        if (family >= 0) {
            g_autofree char *title = kf_scope_title(result, i);
            fprintf(page.out, "<figure><h3>%s</h3>\n<div class='example'>", title);
            put_example(page, family);
            kf_paragraph(page, "%s", kf_families[family].description);
            fputs("</div>\n", page.out);
            kf_draw_family((kf_canvas){.out = page.out, .width = KF_NARROW_CHART}, result, i);
            fputs("</figure>\n", page.out);
        }
    }
    fputs("</div>\n", page.out);
}

static void put_spread(kf_document page, const kf_result *result) {
    kf_heading(page, "The spread of the samples");
    kf_paragraph(page, "Puzzles are timed in batches. Each row is a histogram of their times, as "
                       "multiples of the build's usual one, clamped to 0.25× and 4×. One narrow "
                       "hump is a steady build. If every build has two humps, the machine changed "
                       "speed. If only one has, its code did.");
    put_chart(page, kf_draw_spread, result);
}

static void put_grid_as_text(FILE *out, const kf_bit_grid *grid) {
    for (int row = 0; row < grid->size; row++) {
        fputs(row ? "\",\"" : "[\"", out);
        for (int column = 0; column < grid->size; column++) {
            fputc(grid->row[row] >> column & 1 ? '1' : '0', out);
        }
    }
    fputs("\"]", out);
}

static void put_worst_puzzle(kf_document page, const kf_row *row) {
    fputs("<figure>", page.out);
    kf_paragraph(page, "%s: %s", row->label, kf_time_text(&row->times[KF_WORST]).text);
    kf_draw_key_and_lock((kf_canvas){.out = page.out, .width = WORST_WIDTH}, &row->worst_key,
                         &row->worst_lock);
    fputs("<details><summary>as text</summary><code>{\"key\":", page.out);
    put_grid_as_text(page.out, &row->worst_key);
    fputs(",\"lock\":", page.out);
    put_grid_as_text(page.out, &row->worst_lock);
    fputs("}</code></details></figure>\n", page.out);
}

static void put_worst_puzzles(kf_document page, const kf_row_list *rivals) {
    kf_heading(page, "The worst puzzles");
    kf_paragraph(page, "The text of a puzzle can be saved, and given to keyfit with --puzzles.");
    fputs("<div class='grid small'>\n", page.out);
    for (int i = 0; i < rivals->count; i++) {
        if (rivals->at[i]->worst_key.size) {
            put_worst_puzzle(page, rivals->at[i]);
        }
    }
    fputs("</div>\n", page.out);
}

static void put_sizes(kf_document page, const kf_result *shown, const GPtrArray *sizes) {
    kf_heading(page, "Time against size");
    kf_paragraph(page, KF_HOW_TO_READ_SIZES);
    for (int i = 0; i < KF_COUNT(screens); i++) {
        fprintf(page.out, "<div class='%s'>", screens[i].name);
        kf_draw_sizes((kf_canvas){.out = page.out, .width = screens[i].width}, sizes);
        fputs("</div>\n", page.out);
    }
    kf_print_growth(page, sizes);
    const char *cpu = ((const kf_result *)sizes->pdata[0])->cpu;
    if (!g_str_equal(cpu, shown->cpu)) {
        kf_paragraph(page, "These were timed on another CPU: %s.", cpu);
    }
    for (guint i = 0; i < sizes->len; i++) {
        const kf_result *result = sizes->pdata[i];
        if (result->size != shown->size) {
            fprintf(page.out, "<details><summary>%s</summary>\n", kf_sizes_of(result).text);
            put_verdict(page, result);
            put_ranking_table(page, result);
            if (!kf_is_pair(result)) {
                kf_tabulate(page, &kf_family_table, result);
            }
            fputs("</details>\n", page.out);
        }
    }
}

void kf_print_html(FILE *out, const kf_result *result, const GPtrArray *sizes) {
    kf_document page = {out, KF_HTML};
    g_autofree char *title =
        g_strconcat("keyfit ", result->is_comparison ? "compare, " : "bench, ",
                    result->size ? "at " : "on a file of puzzles", kf_sizes_of(result).text, NULL);
    fprintf(out, KF_HTML_OPENING "%s<title>%s</title>\n<h1>%s</h1>\n", HEAD, title, title);
    put_verdict(page, result);
    kf_paragraph(page, "These are timings of code that solves the puzzle \"Lock and Key\". A key "
                       "and a lock are square grids. The key may be turned and slid, and opens the "
                       "lock if its bumps fill every hole and meet no bump. A build is one "
                       "version of the code, and is timed only if its answers were right.");
    put_ranking(page, result, sizes);
    if (kf_rows_in(result, KF_HISTORY).count) {
        kf_tabulate(page, &kf_trend_table, result);
        put_chart(page, kf_draw_trend, result);
    }
    if (result->size) { // a file's puzzles have no families
        put_families(page, result);
    }
    kf_row_list rivals = kf_rows_in(result, KF_RIVALS);
    if (rivals.count && rivals.at[0]->spread.count) {
        put_spread(page, result);
    }
    if (rivals.count && rivals.at[0]->worst_key.size) {
        put_worst_puzzles(page, &rivals);
    }
    if (sizes->len > 1) {
        put_sizes(page, result, sizes);
    }
    kf_tabulate(page, &kf_idea_table, result);
    kf_tabulate(page, &kf_build_table, result);
    kf_print_origin(page, result);
    fputs("</html>\n", out);
}
