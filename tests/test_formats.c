// Real runs, through every format. Each must hold the figures that the run's own JSON has.
#include "tests/results.h"

#include "base/array.h"
#include "puzzle/family.h"

#include <math.h>

// The smallest puzzles are the quickest to list.
#define BENCH "bench", "naive_padding", "--size", "3", "--processes", "2"
#define COMPARE "compare", spender("by_key"), spender("by_lock"), "--size", "3", "--seconds", "0.1"

// Three digits are rounded by up to 0.5%, and CSV's six by far less.
static const double SHOWN = 0.0051;
static const double EXACT = 1e-5;

static const json_t *stored_line(const char *folder, const char *name, size_t index) {
    return json_array_get(lines_in(folder, name), index);
}

// All the lines of tables, in any format, that have this name in their first cell.
static const char *lines_about(const char *text, const char *name) {
    const char *pattern = g_strconcat("^(  |\\| |<tr><td>)", name, "(†| |<)", NULL);
    GString *found = g_string_new(NULL);
    for (char **line = g_strsplit(text, "\n", 0); *line; line++) {
        if (g_regex_match_simple(pattern, *line, 0, 0)) {
            g_string_append_printf(found, "%s\n", *line);
        }
    }
    return found->str;
}

// The next number of the text, in nanoseconds if it has a unit of time; NAN if there is none.
static double take_figure(GMatchInfo *match) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    if (!g_match_info_matches(match)) {
        return NAN;
    }
    GString *digits = g_string_new(g_match_info_fetch(match, 1));
    g_string_replace(digits, ",", "", 0);
    double figure = g_ascii_strtod(digits->str, NULL);
    for (int i = 0; i < KF_COUNT(units); i++) {
        figure *= g_strcmp0(g_match_info_fetch(match, 2), units[i]) == 0 ? pow(1000, i) : 1;
    }
    g_match_info_next(match, NULL);
    return figure;
}

// The text has those figures in that order, though maybe with others between them.
static void assert_figures(const char *text, const double *figures, int count) {
    GRegex *regex = g_regex_new("(\\d[\\d,]*(?:\\.\\d+)?)(?: (ns|µs|ms|s)\\b)?", 0, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, text, 0, &match);
    for (int i = 0; i < count; i++) {
        double found = 0;
        do {
            found = take_figure(match);
            // Far below 1, a ratio has only two digits.
        } while (fabs(found / figures[i] - 1) > (figures[i] < 0.001 ? 10 * SHOWN : SHOWN));
        if (isnan(found)) {
            fail_msg("figure %d, %g, is not in its place in:\n%s", i, figures[i], text);
        }
    }
}

static void assert_family_figures(const char *text, const json_t *holder, const char *field) {
    double figures[KF_HEADLINE_FAMILIES];
    for (int i = 0; i < KF_HEADLINE_FAMILIES; i++) {
        figures[i] = number(holder, kf_intern("families.%s.%s", kf_families[i].name, field));
    }
    assert_figures(text, figures, KF_HEADLINE_FAMILIES);
}

// The values that a chart on the page gives for that family.
static const char *chart_of(const char *page, int family) {
    const char *card = strstr(page, kf_intern("<h3>%s", kf_families[family].name));
    assert_non_null(card);
    const char *chart = g_strndup(card, (size_t)(strstr(card, "</figure>") - card));
    return g_regex_replace(g_regex_new("<[^>]*>", 0, 0, NULL), chart, -1, 0, "", 0, NULL);
}

static void assert_cells(const char *row, const char *unit, int expected) {
    int count = 0;
    for (const char *rest = row; (rest = strstr(rest, unit)); rest++) {
        count++;
    }
    assert_int_equal(count, expected);
}

static void assert_a_time_for_every_family_and_mean(outcome result) {
    assert_has(result.out, "Compiler: clang");
    assert_has(row_of(result.out, "build"), "late_hole");
    assert_cells(row_of(result.out, "naive_padding"), "s ±", 6 + 3);
    assert_cells(row_of(result.out, "read_floor"), "s ±", 6 + 2);
    assert_has(result.out, "different puzzles timed");
    assert_cells(row_of(strstr(result.out, "Speed-up over"), "naive_padding"), " 1.00×", 6 + 2);
    assert_cells(row_of(strstr(result.out, "by hyperfine"), "naive_padding"), "s ±", 1);
}

TEST(bench_has_the_same_figures_in_text_markdown_html_and_svg) {
    const char *folder = fresh_folder();
    setenv("BENCHMARK_FORMAT", "nonsense", 1);
    setenv("BENCHMARK_FILTER", "nothing", 1);
    outcome result = keyfit(BENCH, spender("ns4000"), "--full", "--report", folder);
    unsetenv("BENCHMARK_FORMAT");
    unsetenv("BENCHMARK_FILTER");
    assert_status(result, 0);
    assert_has(result.err, "BENCHMARK_FILTER is set, but is not used");
    assert_a_time_for_every_family_and_mean(result);
    const char *markdown = file_in(folder, "README.md");
    const char *page = file_in(folder, "index.html");
    static const char *const names[] = {"naive_padding", "ns4000"};
    for (int i = 0; i < KF_COUNT(names); i++) {
        const json_t *row = row_named(stored_line(folder, "bench.json", 0), names[i]);
        const double means[] = {number(row, "geomean.ns"), number(row, "searched.ns"),
                                number(row, "worst.ns"), number(row, "geomean.speed_up"),
                                1e9 * number(row, "process.seconds") /
                                    number(row, "process.puzzles")};
        const char *const formats[] = {result.out, markdown, page};
        for (int format = 0; format < KF_COUNT(formats); format++) {
            assert_figures(lines_about(formats[format], names[i]), means, KF_COUNT(means));
        }
        assert_family_figures(lines_about(result.out, names[i]), row, "ns");
        assert_family_figures(lines_about(markdown, names[i]), row, "ns");
        assert_family_figures(lines_about(markdown, names[i]), row, "speed_up");
        for (int family = 0; family < KF_HEADLINE_FAMILIES; family++) {
            double ns = number(row, kf_intern("families.%s.ns", kf_families[family].name));
            assert_figures(chart_of(page, family), &ns, 1);
        }
        assert_figures(file_in(folder, "ladder.svg"), means, 3);
    }
    const char *verdict = g_strchomp(g_strdup(unwrapped(g_strrstr(result.out, "\n\n") + 2)));
    const char *standing = g_strndup(verdict + strlen(verdict) - 20, 20);
    assert_has(markdown, standing);
    assert_has(page, standing);
}

TEST(a_pair_has_the_same_figures_in_text_markdown_and_html) {
    const char *folder = fresh_folder();
    outcome result = keyfit(COMPARE, "--report", folder);
    assert_status(result, 0);
    const json_t *line = stored_line(folder, "compare.json", 0);
    const char *const formats[] = {result.out, file_in(folder, "README.md"),
                                   file_in(folder, "index.html")};
    const struct {
        const char *name;
        const json_t *ratio;
    } rows[] = {{"uniform", at(line, "families.uniform")},
                {"late_hole", at(line, "families.late_hole")},
                {"searched", at(line, "searched")},
                {"overall", line},
                {"worst", at(line, "worst")}};
    for (int i = 0; i < KF_COUNT(rows); i++) {
        const json_t *r = rows[i].ratio;
        const double figures[] = {number(r, "a_ns"), number(r, "b_ns"), number(r, "ratio"),
                                  number(r, "low"), number(r, "high")};
        for (int format = 0; format < KF_COUNT(formats); format++) {
            assert_figures(lines_about(formats[format], rows[i].name), figures, KF_COUNT(figures));
        }
    }
}

TEST(three_builds_have_the_same_figures_in_text_markdown_and_html) {
    const char *folder = fresh_folder();
    outcome result = keyfit(COMPARE, spender("by_both"), "--report", folder);
    assert_status(result, 0);
    const char *const formats[] = {result.out, file_in(folder, "README.md"),
                                   file_in(folder, "index.html")};
    for (size_t side = 0; side < 2; side++) {
        const json_t *line = stored_line(folder, "compare.json", side);
        const double figures[] = {number(line, "b_ns"), number(line, "ratio"), number(line, "low"),
                                  number(line, "high"), number(line, "worst.b_ns")};
        for (int format = 0; format < KF_COUNT(formats); format++) {
            const char *lines = lines_about(formats[format], string(line, "b_build.label"));
            assert_figures(lines, figures, KF_COUNT(figures));
            assert_family_figures(lines, line, "ratio");
        }
    }
}

// `fields` pairs a column with the path of its figure in `holder`, where %s is the family. The
// columns that are read come before any that has quotes.
static void assert_csv(const char *csv, const char *build, const json_t *holder,
                       const char *const (*fields)[2], int count) {
    char **titles = g_strsplit(csv, ",", 0);
    for (int family = 0; family < KF_HEADLINE_FAMILIES; family++) {
        const char *name = kf_families[family].name;
        const char *line = strstr(csv, kf_intern("\n%s,3,3,%s,", build, name));
        assert_non_null(line);
        char **cells = g_strsplit(line, ",", 0);
        for (int i = 0; i < count; i++) {
            int column = 0;
            while (strcmp(titles[column], fields[i][0]) != 0) {
                column++;
            }
            assert_within(g_ascii_strtod(cells[column], NULL),
                          number(holder, kf_intern(fields[i][1], name)), EXACT);
        }
    }
}

TEST(the_csv_of_bench_has_the_same_figures_and_its_warnings_go_to_standard_error) {
    const char *folder = fresh_folder();
    outcome result = keyfit(BENCH, "--csv", "--report", folder);
    assert_status(result, 0);
    static const char *const of_bench[][2] = {{"ns", "families.%s.ns"},
                                              {"low", "families.%s.low"},
                                              {"high", "families.%s.high"},
                                              {"speed_up", "families.%s.speed_up"},
                                              {"over_floor", "families.%s.over_floor"},
                                              {"met", "families.%s.met"},
                                              {"geomean_ns", "geomean.ns"},
                                              {"searched_ns", "searched.ns"},
                                              {"worst_ns", "worst.ns"}};
    assert_csv(result.out, "naive_padding",
               row_named(stored_line(folder, "bench.json", 0), "naive_padding"), of_bench,
               KF_COUNT(of_bench));
    assert_has(result.err, "Timed on repeated puzzles");
}

TEST(the_csv_of_compare_has_the_same_figures_and_its_warnings_go_to_standard_error) {
    const char *folder = fresh_folder();
    outcome result = keyfit(COMPARE, "--csv", "--report", folder);
    assert_status(result, 0);
    static const char *const of_compare[][2] = {
        {"ns", "families.%s.b_ns"},       {"ratio", "families.%s.ratio"},
        {"ratio_low", "families.%s.low"}, {"ratio_high", "families.%s.high"},
        {"geomean_ns", "b_ns"},           {"searched_ns", "searched.b_ns"},
        {"worst_ns", "worst.b_ns"}};
    assert_csv(result.out, "by_lock", stored_line(folder, "compare.json", 0), of_compare,
               KF_COUNT(of_compare));
    assert_has(result.err, "Timed on repeated puzzles");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(bench_has_the_same_figures_in_text_markdown_html_and_svg),
        SIMULATED_TEST(a_pair_has_the_same_figures_in_text_markdown_and_html),
        SIMULATED_TEST(three_builds_have_the_same_figures_in_text_markdown_and_html),
        FRESH_TEST(the_csv_of_bench_has_the_same_figures_and_its_warnings_go_to_standard_error),
        SIMULATED_TEST(
            the_csv_of_compare_has_the_same_figures_and_its_warnings_go_to_standard_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
