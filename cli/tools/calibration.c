#include "cli/tools/calibration.h"

#include "base/array.h"
#include "base/table.h"
#include "bench/result/json.h"

#include <math.h>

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
    } while (++count < left && is_repeat(runs[count], runs[0]));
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

static void add_row(kf_table *table, run_series series) {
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

void kf_print_calibration(kf_document page, const GPtrArray *runs) {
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
        add_row(all[first]->plain_ratio > 0 ? &witnessed : &close, series);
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

void kf_print_hyperfine_check(kf_document page, const GPtrArray *results) {
    kf_table table = {.alignment = "lrr"};
    kf_cells(&table, "family|pairs that differ by half|ordered alike");
    for (guint i = 0; i < results->len; i++) {
        add_order_row(&table, results->pdata[i]);
    }
    kf_paragraph(page, "On one family, hyperfine should order two builds as the timer does, if "
                       "they differ by half.");
    kf_put_table(page, &table);
}
