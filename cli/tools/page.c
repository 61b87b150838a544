#include "cli/tools/page.h"

#include "base/array.h"
#include "base/files.h"
#include "base/json.h"
#include "base/table.h"
#include "bench/reports/notes.h"
#include "bench/reports/report.h"
#include "bench/reports/tabulate.h"
#include "bench/result/json.h"
#include "bench/result/stored.h"

#include <math.h>
#include <string.h>

static const char OPENING[] =
    "# Results\n\nWritten by `just page` from the data in this folder, which `just results all` "
    "measures. [index.html](index.html) shows the timings with more charts. See also the "
    "[method](../docs/method.md), the [ladder of ideas](../docs/ladder.md), the fuzzer's "
    "[scorecard](scorecard.md) and its [coverage](coverage.md).\n\n";

// Ends a section by saying on which CPU and at which commit its runs were made, and how steady they
// were.
static void print_machine(kf_document page, const GPtrArray *runs) {
    if (!runs->len) {
        return;
    }
    const kf_result *first = runs->pdata[0];
    guint disturbed = 0;
    for (guint i = 0; i < runs->len; i++) {
        disturbed += kf_is_disturbed_in(runs->pdata[i], KF_OVERALL);
    }
    kf_paragraph(page,
                 "CPU: %s. Commit: %s. Date: %s. Runs with an unsteady overall figure: %u of %u.",
                 first->cpu, first->commit, first->date, disturbed, runs->len);
}

static void print_pools(kf_document page, const GPtrArray *runs) {
    fputs("## Other pool sizes\n\nThe pool is the number of puzzles held in memory at once, so it "
          "decides which cache they come from.\n\n",
          page.out);
    kf_table table = {.alignment = "rrrr"};
    kf_cells(&table, "pool|kf_opens|read_floor|over the floor");
    for (guint i = 0; i < runs->len; i++) {
        const kf_result *run = runs->pdata[i];
        const kf_row *opens = kf_row_labelled(run, "kf_opens");
        const kf_row *floor = kf_row_labelled(run, "read_floor");
        if (!opens || !floor) {
            kf_die("pools.jsonl: record %u lacks kf_opens or read_floor", i + 1);
        }
        kf_cell(&table, "%s", kf_commas((uint64_t)run->pool).text);
        kf_cell(&table, "%s", kf_time_text(&opens->times[KF_OVERALL]).text);
        kf_cell(&table, "%s", kf_time_text(&floor->times[KF_OVERALL]).text);
        kf_cell(&table, "%s", kf_times(opens->times[KF_OVERALL].over_floor).text);
    }
    kf_put_table(page, &table);
}

// Each run is `compare NAME NAME:gcc`.
static void print_compilers(kf_document page, const GPtrArray *runs) {
    static const kf_content contents[] = {KF_TIME_OF_A, KF_TIME,      KF_RATIO,
                                          KF_INTERVAL,  KF_DIRECTION, KF_PASSES_MARGIN};
    fputs("## gcc beside clang\n\nThe overall times of `compare NAME NAME:gcc`.\n\n", page.out);
    const kf_result *first = runs->pdata[0];
    kf_table table = {.alignment = "lrrrrll"};
    kf_cell(&table, "build");
    kf_cell(&table, "%s", first->rows[0].compiler);
    kf_cell(&table, "%s", first->rows[1].compiler);
    kf_cells(&table, "gcc over clang|95% interval|gcc is");
    kf_cell(&table, "%g%% margin", 100 * first->margin);
    for (guint i = 0; i < runs->len; i++) {
        const kf_result *run = runs->pdata[i];
        kf_cell(&table, "%s", run->rows[0].label);
        for (int column = 0; column < KF_COUNT(contents); column++) {
            g_autofree char *text = kf_cell_text(contents[column], run, &run->rows[1], KF_OVERALL);
            kf_cell(&table, "%s", text);
        }
    }
    kf_put_table(page, &table);
}

static kf_ratio ratio_in(const kf_result *run) {
    return run->rows[1].times[KF_OVERALL].over_a;
}

// Runs that repeat one comparison.
typedef struct {
    const kf_result *const *runs;
    int count;
    kf_estimate median; // of their ratios, and of each bound
    double least, most; // of their ratios
    double seconds;     // the median
} run_series;

static bool is_repeat(const kf_result *run, const kf_result *first) {
    return g_str_equal(run->rows[0].word, first->rows[0].word) &&
           g_str_equal(run->rows[1].word, first->rows[1].word) &&
           g_str_equal(run->beside, first->beside);
}

// The one that begins at the first of these runs.
static run_series series_at(const kf_result *const *runs, int left) {
    g_autofree double *values = g_new(double, (size_t)left);
    g_autofree double *lows = g_new(double, (size_t)left);
    g_autofree double *highs = g_new(double, (size_t)left);
    g_autofree double *seconds = g_new(double, (size_t)left);
    int count = 0;
    do {
        values[count] = ratio_in(runs[count]).value;
        lows[count] = ratio_in(runs[count]).low;
        highs[count] = ratio_in(runs[count]).high;
        seconds[count] = runs[count]->seconds;
        count++;
    } while (count < left && is_repeat(runs[count], runs[0]));
    kf_estimate median = {kf_median(values, count), kf_median(lows, count),
                          kf_median(highs, count)};
    return (run_series){.runs = runs,
                        .count = count,
                        .median = median,
                        .least = values[0], // kf_median has sorted them
                        .most = values[count - 1],
                        .seconds = kf_median(seconds, count)};
}

// "19 tie, 1 unsure"
static void add_tally(kf_table *table, run_series series) {
    static const kf_speed_verdict verdicts[] = {KF_TIE, KF_SLOWER, KF_FASTER, KF_UNSURE};
    g_autoptr(GString) tally = g_string_new(NULL);
    for (int i = 0; i < KF_COUNT(verdicts); i++) {
        int count = 0;
        for (int run = 0; run < series.count; run++) {
            count += ratio_in(series.runs[run]).verdict == verdicts[i];
        }
        if (count) {
            g_autofree char *item = g_strdup_printf("%d %s", count, kf_verdict_names[verdicts[i]]);
            kf_list_item(tally, item);
        }
    }
    kf_cell(table, "%s", tally->str);
}

static void add_range(kf_table *table, run_series series) {
    int decimals = series.most < 10 ? 3 : 1;
    kf_cell(table, "%.*f to %.*f", decimals, series.least, decimals, series.most);
}

static int count_within(run_series series, double ratio, double share) {
    int count = 0;
    for (int i = 0; i < series.count; i++) {
        count += fabs(ratio_in(series.runs[i]).value / ratio - 1) <= share;
    }
    return count;
}

static void add_witnessed_cells(kf_table *table, run_series series) {
    double plain = series.runs[0]->plain_ratio;
    kf_cell(table, "%.*f", plain < 10 ? 3 : 1, plain);
    add_range(table, series);
    add_tally(table, series);
    kf_cell(table, "%d", count_within(series, plain, 0.25));
    kf_cell(table, "%d", count_within(series, plain, 0.1));
}

static void add_close_cells(kf_table *table, run_series series) {
    kf_estimate median = series.median;
    int holding = 0;
    for (int i = 0; i < series.count; i++) {
        kf_ratio ratio = ratio_in(series.runs[i]);
        holding += ratio.low <= median.value && median.value <= ratio.high;
    }
    kf_cell(table, "%g%%", 100 * series.runs[0]->margin);
    add_tally(table, series);
    kf_cell(table, "%d of %d", holding, series.count);
    add_range(table, series);
    kf_cell(table, "±%.1f%%", 100 * (median.high - median.low) / 2 / median.value);
}

static void add_series(kf_table *table, run_series series) {
    const kf_result *first = series.runs[0];
    kf_cell(table, "%s", *first->beside ? first->beside : "nothing");
    kf_cell(table, "%s", first->rows[0].word);
    kf_cell(table, "%s", first->rows[1].word);
    if (first->plain_ratio > 0) {
        add_witnessed_cells(table, series);
    } else {
        add_close_cells(table, series);
    }
    g_autofree char *seconds = g_strdup_printf("%.1f s", series.seconds);
    kf_cell(table, "%s", series.seconds > 0 ? seconds : "");
}

// From the comparisons that `calibrate` stored.
static void print_calibration(kf_document page, const GPtrArray *runs) {
    kf_table witnessed = {.alignment = "lllrrlrrr"};
    kf_cells(&witnessed, "beside|A|B|plain loop|B/A, least to most|verdicts|within 25%|within 10%|"
                         "timing took");
    int header = witnessed.count;
    kf_table close = {.alignment = "lllrlrrrr"};
    kf_cells(&close, "beside|A|B|margin|verdicts|hold the median|B/A, least to most|interval|"
                     "timing took");
    const kf_result *const *all = (const kf_result *const *)runs->pdata;
    for (int first = 0; first < (int)runs->len;) {
        run_series series = series_at(all + first, (int)runs->len - first);
        add_series(all[first]->plain_ratio > 0 ? &witnessed : &close, series);
        first += series.count;
    }
    fputs(
        "## The benchmark, measured\n\n`just calibrate` runs one `compare` again and again; the "
        "[method](../docs/method.md#calibrate) has the details. A copy should tie, a busier copy "
        "should be slower, and 19 intervals in 20 should hold the median of the runs. The last two "
        "columns are medians.\n\n",
        page.out);
    kf_put_table(page, &close);
    if (witnessed.count > header) {
        kf_paragraph(page, "These builds mislead a careless timer. Each ratio should be that of a "
                           "plain loop, with or without a third build beside the two.");
        kf_put_table(page, &witnessed);
    }
}

// Neither has set-up to speak of, and by the timer the first takes half as long again as the
// second.
static bool clearly_differ(const kf_row *slower, const kf_row *faster) {
    return slower->setup_seconds == 0 && faster->setup_seconds == 0 &&
           faster->kind != KF_WRONG_ROW &&
           kf_ns(slower, KF_OVERALL) >= 1.5 * kf_ns(faster, KF_OVERALL);
}

static void add_order_row(kf_table *table, const kf_result *result) {
    int pairs = 0;
    int alike = 0;
    for (const kf_row *slower = result->rows; slower < result->rows + result->count; slower++) {
        for (const kf_row *faster = result->rows; faster < result->rows + result->count; faster++) {
            if (clearly_differ(slower, faster)) {
                pairs++;
                alike += kf_whole_ns(slower) > kf_whole_ns(faster);
            }
        }
    }
    kf_cell(table, "%s", result->families[0]);
    kf_cell(table, "%d", pairs);
    kf_cell(table, "%d", alike);
}

// From a result of `bench` for each family.
static void print_hyperfine_check(kf_document page, const GPtrArray *results) {
    kf_table table = {.alignment = "lrr"};
    kf_cells(&table, "family|pairs that differ by half|ordered alike");
    for (guint i = 0; i < results->len; i++) {
        add_order_row(&table, results->pdata[i]);
    }
    kf_paragraph(page, "On one family, hyperfine should order two builds as the timer does, if "
                       "they differ by half.");
    kf_put_table(page, &table);
}

static void print_exhausted(FILE *out, const json_t *runs) {
    if (!json_array_size(runs)) {
        return;
    }
    fputs("## Every pair of a size\n\n`just results exhaust`, which runs "
          "`exhaust M N --against ORACLE --json`.\n\n",
          out);
    kf_table table = {.alignment = "lrrllll"};
    kf_cells(&table, "M, N|pairs|open|oracle|agree on every pair|CPU|commit");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        g_autoptr(GString) agree = g_string_new(NULL);
        const char *name;
        const json_t *verdict;
        json_object_foreach(json_object_get(run, "verdicts"), name, verdict) {
            if (g_strcmp0(json_string_value(verdict), "agrees") == 0) {
                kf_list_item(agree, name);
            }
        }
        kf_cell(&table, "%g, %g", kf_number_at(run, "m"), kf_number_at(run, "n"));
        kf_cell(&table, "%s", kf_commas((uint64_t)kf_number_at(run, "pairs")).text);
        kf_cell(&table, "%s", kf_commas((uint64_t)kf_number_at(run, "open")).text);
        kf_cell(&table, "%s", kf_string_at(run, "oracle"));
        kf_cell(&table, "%s", agree->str);
        kf_cell(&table, "%s", kf_string_at(run, "cpu"));
        kf_cell(&table, "%s", kf_string_at(run, "commit"));
    }
    kf_table_print(&table, out, true);
}

static const kf_table_spec headline_table = {
    .lines = KF_LADDER,
    .columns = {{KF_TITLE, .title = "build"},
                {KF_TIME, .scope = KF_OVERALL},
                {KF_TIME, .scope = KF_SEARCHED},
                {KF_TIME, .scope = KF_WORST},
                {KF_SPEED_UP, KF_OVERALL, .title = "speed-up"},
                {KF_OVER_FLOOR, KF_OVERALL, .title = "over the floor"},
                {KF_MOST_OVER_FLOOR, .title = "slowest family"}},
};

static void refresh_readme(const char *path, const kf_result *bench) {
    static const char opening[] = "<!-- headline: written by `just page` -->\n";
    g_autofree char *old = NULL;
    const char *start = g_file_get_contents(path, &old, NULL, NULL) ? strstr(old, opening) : NULL;
    const char *end = start ? strstr(start, "<!-- end of headline -->") : NULL;
    if (!end) {
        return;
    }
    g_autofree char *text = NULL;
    size_t length = 0;
    kf_document readme = {open_memstream(&text, &length), KF_MARKDOWN};
    fprintf(readme.out, "%.*s%s", (int)(start - old), old, opening);
    kf_paragraph(readme, "%s, %s:", bench->cpu, bench->compiler);
    kf_print_legend(readme, kf_tabulate(readme, &headline_table, bench));
    fputs(end, readme.out);
    fclose(readme.out);
    kf_write_or_die(path, text);
}

static GPtrArray *read_part(const char *results, const char *name, const char *format) {
    g_autofree char *path = g_build_filename(results, name, NULL);
    return kf_read_results(path, format);
}

// A part that has not been measured gets no section.
static void print_part(kf_document page, const char *results, const char *name, const char *format,
                       void (*print)(kf_document page, const GPtrArray *runs)) {
    g_autoptr(GPtrArray) runs = read_part(results, name, format);
    if (runs->len) {
        print(page, runs);
        print_machine(page, runs);
    }
}

// What follows the table of sizes. To be freed.
static char *ending_of_page(const char *results, const GPtrArray *sizes) {
    char *text = NULL;
    size_t length = 0;
    kf_document page = {open_memstream(&text, &length), KF_MARKDOWN};
    print_machine(page, sizes);
    print_part(page, results, "pools.jsonl", "keyfit-bench", print_pools);
    print_part(page, results, "compilers.jsonl", "keyfit-compare", print_compilers);
    print_part(page, results, "calibration.jsonl", "keyfit-compare", print_calibration);
    print_part(page, results, "hyperfine.jsonl", "keyfit-bench", print_hyperfine_check);
    g_autofree char *path = g_build_filename(results, "exhaust.jsonl", NULL);
    json_auto_t *exhausted = kf_read_records(path, "keyfit-exhaust");
    print_exhausted(page.out, exhausted);
    fclose(page.out);
    return text;
}

void kf_write_page(const char *results) {
    g_autoptr(GPtrArray) bench = read_part(results, "bench.json", "keyfit-bench");
    if (bench->len != 1) {
        kf_die("%s/bench.json is missing, or holds %u results; expected one", results, bench->len);
    }
    g_autoptr(GPtrArray) sizes = read_part(results, "sizes.jsonl", "keyfit-bench");
    g_autofree char *ending = ending_of_page(results, sizes);
    kf_pages pages = {
        .shown = bench->pdata[0], .sizes = sizes, .opening = OPENING, .ending = ending};
    kf_write_pages(results, &pages);
    g_autofree char *readme = g_build_filename(results, "..", "README.md", NULL);
    refresh_readme(readme, bench->pdata[0]);
}
