#include "cli/tools/calibration.h"

#include "base/array.h"
#include "base/table.h"
#include "bench/result/json.h"

#include <math.h>
#include <string.h>

// Runs that repeat one comparison.
typedef struct {
    const kf_result *const *runs;
    int count;
} repeats;

static bool is_repeat(const kf_result *run, const kf_result *first) {
    return strcmp(run->rows[0].word, first->rows[0].word) == 0 &&
           strcmp(run->rows[1].word, first->rows[1].word) == 0 &&
           strcmp(run->beside, first->beside) == 0;
}

static kf_ratio ratio_in(const kf_result *run) {
    return run->rows[1].times[KF_OVERALL].over_a;
}

typedef struct {
    double value, low, high, seconds;
} medians;

static medians medians_of(repeats r) {
    g_autofree double *values = g_new(double, 4 * (size_t)r.count);
    double *lows = values + r.count;
    double *highs = lows + r.count;
    double *seconds = highs + r.count;
    for (int i = 0; i < r.count; i++) {
        values[i] = ratio_in(r.runs[i]).value;
        lows[i] = ratio_in(r.runs[i]).low;
        highs[i] = ratio_in(r.runs[i]).high;
        seconds[i] = r.runs[i]->seconds;
    }
    return (medians){kf_median(values, r.count), kf_median(lows, r.count),
                     kf_median(highs, r.count), kf_median(seconds, r.count)};
}

// "19 tie, 1 unsure"
static void add_tally(kf_table *table, repeats r) {
    static const kf_speed_verdict verdicts[] = {KF_TIE, KF_SLOWER, KF_FASTER, KF_UNSURE};
    g_autoptr(GString) tally = g_string_new(NULL);
    for (int i = 0; i < KF_COUNT(verdicts); i++) {
        int count = 0;
        for (int run = 0; run < r.count; run++) {
            count += ratio_in(r.runs[run]).verdict == verdicts[i];
        }
        if (count) {
            g_string_append_printf(tally, "%s%d %s", tally->len ? ", " : "", count,
                                   kf_verdict_names[verdicts[i]]);
        }
    }
    kf_cell(table, "%s", tally->str);
}

static void add_range(kf_table *table, repeats r) {
    double least = INFINITY;
    double most = 0;
    for (int i = 0; i < r.count; i++) {
        least = fmin(least, ratio_in(r.runs[i]).value);
        most = fmax(most, ratio_in(r.runs[i]).value);
    }
    int decimals = most < 10 ? 3 : 1;
    kf_cell(table, "%.*f to %.*f", decimals, least, decimals, most);
}

static void add_opening_cells(kf_table *table, const kf_result *first) {
    kf_cell(table, "%s", *first->beside ? first->beside : "nothing");
    kf_cell(table, "%s", first->rows[0].word);
    kf_cell(table, "%s", first->rows[1].word);
}

static void add_seconds(kf_table *table, double seconds) {
    g_autofree char *text = g_strdup_printf("%.1f s", seconds);
    kf_cell(table, "%s", seconds > 0 ? text : "");
}

static int count_within(repeats r, double ratio, double share) {
    int count = 0;
    for (int i = 0; i < r.count; i++) {
        count += fabs(ratio_in(r.runs[i]).value / ratio - 1) <= share;
    }
    return count;
}

static void add_witnessed_row(kf_table *table, repeats r) {
    double plain = r.runs[0]->plain_ratio;
    add_opening_cells(table, r.runs[0]);
    kf_cell(table, "%.*f", plain < 10 ? 3 : 1, plain);
    add_range(table, r);
    add_tally(table, r);
    kf_cell(table, "%d", count_within(r, plain, 0.25));
    kf_cell(table, "%d", count_within(r, plain, 0.1));
    add_seconds(table, medians_of(r).seconds);
}

static void add_close_row(kf_table *table, repeats r) {
    medians median = medians_of(r);
    int holding = 0;
    for (int i = 0; i < r.count; i++) {
        kf_ratio ratio = ratio_in(r.runs[i]);
        holding += ratio.low <= median.value && median.value <= ratio.high;
    }
    add_opening_cells(table, r.runs[0]);
    kf_cell(table, "%g%%", 100 * r.runs[0]->margin);
    add_tally(table, r);
    kf_cell(table, "%d of %d", holding, r.count);
    add_range(table, r);
    kf_cell(table, "±%.1f%%", 50 * (median.high - median.low) / median.value);
    add_seconds(table, median.seconds);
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
        repeats r = {all + first, 1};
        while (first + r.count < (int)runs->len && is_repeat(r.runs[r.count], r.runs[0])) {
            r.count++;
        }
        if (r.runs[0]->plain_ratio > 0) {
            add_witnessed_row(&witnessed, r);
        } else {
            add_close_row(&close, r);
        }
        first += r.count;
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
