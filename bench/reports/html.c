#include "bench/reports/html.h"

#include "base/json.h"
#include "bench/reports/charts.h"
#include "bench/reports/compare_report.h"
#include "bench/reports/provenance.h"
#include "bench/reports/summary.h"
#include "bench/reports/tables.h"
#include "bench/reports/timings.h"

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
    ".verdict { display: grid; gap: .4rem; padding: 1rem; border-left: 4px solid #2f7ed8;\n"
    "  background: var(--tint); }\n"
    ".verdict p { margin: 0; }\n"
    ".verdict p:last-child { order: -1; font-size: 1.2rem; }\n"
    "body > .verdict + p { font-size: 13px; opacity: .7; }\n"
    ".table { margin: 1rem 0; overflow-x: auto; }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums; }\n"
    "th, td { padding: .2rem .7rem; text-align: left; white-space: nowrap; }\n"
    "tr:nth-child(even) { background: var(--tint); }\n"
    ".r { text-align: right; }\n"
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

enum { PUZZLE_WIDTH = 270 };

// A wide chart would shrink to nothing on a phone. So there are two, and the style shows one.
static void put_chart(kf_document page, void (*draw)(kf_canvas, const json_t *),
                      const json_t *data) {
    fputs("<div class='wide'>", page.out);
    draw((kf_canvas){page.out, KF_WIDE_CHART, false}, data);
    fputs("</div>\n<div class='narrow'>", page.out);
    draw((kf_canvas){page.out, KF_NARROW_CHART, false}, data);
    fputs("</div>\n", page.out);
}

static bool a_build_has(const json_t *result, const char *field) {
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        if (json_object_get(json_object_get(row, "build"), field)) {
            return true;
        }
    }
    return false;
}

// The style lifts the last sentence, which names the winner, to the top.
static void put_verdict(kf_document page, const json_t *result) {
    // Results of early releases have no paired ratios, and so no winner.
    if (!a_build_has(result, "first") && kf_row_to_beat(result)) {
        return;
    }
    fputs("<div class='verdict'>\n", page.out);
    if (kf_is_comparison(result)) {
        kf_print_compare_verdicts(page, result);
    } else {
        kf_print_outcome(page, result);
    }
    fputs("</div>\n", page.out);
}

static void put_ranking_table(kf_document page, const json_t *result) {
    if (kf_is_comparison(result)) {
        kf_print_compare_ranking(page, result);
        kf_print_compare_notes(page, result);
    } else {
        kf_print_ranking(page, result);
        kf_print_ranking_notes(page, result);
    }
}

static void put_trend(kf_document page, const json_t *result) {
    json_t *rows = kf_rows_by_commit(result);
    if (json_array_size(rows)) {
        kf_heading(page, "Commit by commit");
        put_chart(page, kf_draw_trend, result);
        kf_print_trend(page, result);
    }
    json_decref(rows);
}

static void put_families(kf_document page, const json_t *result) {
    kf_heading(page, "Each family");
    fputs("<div class='grid'>\n", page.out);
    for (size_t i = 0; kf_family_at(result, i); i++) {
        kf_draw_family((kf_canvas){page.out, KF_NARROW_CHART, false}, result,
                       kf_family_at(result, i));
    }
    fputs("</div>\n", page.out);
    kf_print_family_times(page, result);
}

static void put_spread(kf_document page, const json_t *result) {
    kf_heading(page, "The spread of the samples");
    kf_paragraph(page, "A turn is one timed batch of puzzles, and all are counted here. "
                       "One narrow hump is a steady build. Two humps are two speeds: in every "
                       "build, they point to the machine; in one, to its code or its layout.");
    put_chart(page, kf_draw_spread, result);
}

static void put_grid_as_text(FILE *out, const json_t *rows) {
    size_t size = json_array_size(rows);
    for (size_t row = 0; row < size; row++) {
        fputs(row ? "\",\"" : "[\"", out);
        for (size_t column = 0; column < size; column++) {
            fputc(json_integer_value(json_array_get(rows, row)) >> column & 1 ? '1' : '0', out);
        }
    }
    fputs("\"]", out);
}

static void put_worst_puzzle(kf_document page, const json_t *row, const json_t *puzzle) {
    fputs("<figure>", page.out);
    kf_paragraph(page, "%s: %s", kf_string_at(row, "name"),
                 kf_time_text(kf_row_cell(row, "worst")).text);
    kf_draw_puzzle((kf_canvas){page.out, PUZZLE_WIDTH, false}, puzzle);
    fputs("<details><summary>as text</summary><code>{\"key\":", page.out);
    put_grid_as_text(page.out, json_object_get(puzzle, "key"));
    fputs(",\"lock\":", page.out);
    put_grid_as_text(page.out, json_object_get(puzzle, "lock"));
    fputs("}</code></details></figure>\n", page.out);
}

static void put_worst_puzzles(kf_document page, const json_t *result) {
    kf_heading(page, "The worst puzzles");
    kf_paragraph(page, "A filled cell is a bump. The text of a puzzle can be given to --puzzles.");
    fputs("<div class='grid small'>\n", page.out);
    json_t *rows = kf_ranked_rows(result);
    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        const json_t *puzzle = json_object_get(json_object_get(row, "build"), "worst_puzzle");
        if (puzzle) {
            put_worst_puzzle(page, row, puzzle);
        }
    }
    json_decref(rows);
    fputs("</div>\n", page.out);
}

static void put_sizes(kf_document page, const json_t *runs) {
    kf_heading(page, "Time against size");
    put_chart(page, kf_draw_sizes, runs);
    kf_print_growth(page, runs);
    size_t index;
    const json_t *run;
    json_array_foreach(runs, index, run) {
        fprintf(page.out, "<details><summary>%s</summary>\n", kf_sizes_of(run).text);
        put_verdict(page, run);
        put_ranking_table(page, run);
        kf_print_family_times(page, run);
        fputs("</details>\n", page.out);
    }
}

void kf_print_html(FILE *out, const json_t *result, const json_t *runs) {
    kf_document page = {out, KF_HTML};
    kf_text sizes = kf_sizes_of(result);
    kf_text title = kf_format("keyfit %s, %s%s", kf_is_comparison(result) ? "compare" : "bench",
                              sizes.text[0] ? "at " : "on a file of puzzles", sizes.text);
    fprintf(page.out, KF_HTML_OPENING "%s<title>%s</title>\n<h1>%s</h1>\n", HEAD, title.text,
            title.text);
    put_verdict(page, result);
    kf_paragraph(page, "%s", kf_provenance_of(result).text);
    put_trend(page, result);
    kf_heading(page, "The ranking");
    put_chart(page, kf_draw_ladder, result);
    put_ranking_table(page, result);
    if (sizes.text[0]) { // a file's puzzles have no families
        put_families(page, result);
    }
    if (a_build_has(result, "spread")) {
        put_spread(page, result);
    }
    if (a_build_has(result, "worst_puzzle")) {
        put_worst_puzzles(page, result);
    }
    if (json_array_size(runs) > 1) {
        put_sizes(page, runs);
    }
    if (a_build_has(result, "label")) {
        kf_heading(page, "Builds");
        kf_print_builds(page, result);
    }
    fputs("</html>\n", page.out);
}
