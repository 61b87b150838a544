#include "cli/tools/calibration.h"

#include "base/array.h"
#include "base/json.h"
#include "base/statistics.h"
#include "base/table.h"
#include "base/text.h"
#include "bench/reports/timings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The runs from `first` on that repeat the same comparison. To be released.
static json_t *repeats_from(const json_t *runs, size_t first) {
    static const char *const fields[] = {"a", "b", "beside"};
    json_t *repeats = json_array();
    for (size_t i = first; i < json_array_size(runs); i++) {
        for (int field = 0; field < KF_COUNT(fields); field++) {
            if (strcmp(kf_string_at(json_array_get(runs, i), fields[field]),
                       kf_string_at(json_array_get(runs, first), fields[field])) != 0) {
                return repeats;
            }
        }
        json_array_append(repeats, json_array_get(runs, i));
    }
    return repeats;
}

static double median_of(const json_t *runs, const char *field) {
    size_t count = json_array_size(runs);
    double *values = kf_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = kf_number_at(json_array_get(runs, i), field);
    }
    double median = kf_median(values, (int)count);
    free(values);
    return median;
}

// "19 tie, 1 unsure"
static kf_text tally_of(const json_t *runs) {
    static const char *const verdicts[] = {"tie", "slower", "faster", "unsure"};
    kf_text tally = {0};
    for (int i = 0; i < KF_COUNT(verdicts); i++) {
        int count = 0;
        for (size_t run = 0; run < json_array_size(runs); run++) {
            count += strcmp(kf_string_at(json_array_get(runs, run), "verdict"), verdicts[i]) == 0;
        }
        if (count) {
            kf_add_to_list(&tally, kf_format("%d %s", count, verdicts[i]).text);
        }
    }
    return tally;
}

static kf_text range_of(const json_t *runs) {
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        least = fmin(least, kf_number_at(json_array_get(runs, i), "ratio"));
        most = fmax(most, kf_number_at(json_array_get(runs, i), "ratio"));
    }
    int decimals = most < 10 ? 3 : 1;
    return kf_format("%.*f to %.*f", decimals, least, decimals, most);
}

static void add_opening_cells(kf_table *table, const json_t *first) {
    const char *beside = kf_string_at(first, "beside");
    kf_cell(table, "%s", *beside ? beside : "nothing");
    kf_cell(table, "%s", kf_string_at(first, "a"));
    kf_cell(table, "%s", kf_string_at(first, "b"));
}

static void add_seconds(kf_table *table, const json_t *runs) {
    double seconds = median_of(runs, "seconds");
    kf_cell(table, "%s", seconds > 0 ? kf_format("%.1f s", seconds).text : "");
}

static int count_within(const json_t *runs, double ratio, double share) {
    int count = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        count += fabs(kf_number_at(json_array_get(runs, i), "ratio") / ratio - 1) <= share;
    }
    return count;
}

static void add_witnessed_row(kf_table *table, const json_t *runs) {
    double plain = kf_number_at(json_array_get(runs, 0), "plain_ratio");
    add_opening_cells(table, json_array_get(runs, 0));
    kf_cell(table, "%.*f", plain < 10 ? 3 : 1, plain);
    kf_cell(table, "%s", range_of(runs).text);
    kf_cell(table, "%s", tally_of(runs).text);
    kf_cell(table, "%d", count_within(runs, plain, 0.25));
    kf_cell(table, "%d", count_within(runs, plain, 0.1));
    add_seconds(table, runs);
}

static void add_close_row(kf_table *table, const json_t *runs) {
    double median = median_of(runs, "ratio");
    int holding = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        holding += kf_number_at(run, "low") <= median && median <= kf_number_at(run, "high");
    }
    add_opening_cells(table, json_array_get(runs, 0));
    kf_cell(table, "%g%%", 100 * kf_number_at(json_array_get(runs, 0), "margin"));
    kf_cell(table, "%s", tally_of(runs).text);
    kf_cell(table, "%d of %zu", holding, json_array_size(runs));
    kf_cell(table, "%s", range_of(runs).text);
    kf_cell(table, "±%.1f%%", 50 * (median_of(runs, "high") - median_of(runs, "low")) / median);
    add_seconds(table, runs);
}

void kf_print_calibration(FILE *out, const json_t *runs) {
    kf_table witnessed = {.alignment = "lllrrlrrr"};
    kf_cells(&witnessed, "beside|A|B|plain loop|B/A, least to most|verdicts|within 25%|within 10%|"
                         "timing took");
    int header = witnessed.count;
    kf_table close = {.alignment = "lllrlrrrr"};
    kf_cells(&close, "beside|A|B|margin|verdicts|hold the median|B/A, least to most|interval|"
                     "timing took");
    for (size_t first = 0; first < json_array_size(runs);) {
        json_t *repeats = repeats_from(runs, first);
        if (json_object_get(json_array_get(repeats, 0), "plain_ratio")) {
            add_witnessed_row(&witnessed, repeats);
        } else {
            add_close_row(&close, repeats);
        }
        first += json_array_size(repeats);
        json_decref(repeats);
    }
    fputs(
        "## The benchmark, measured\n\n`just calibrate` runs one `compare` again and again; the "
        "[method](../docs/method.md#calibrate) has the details. A copy should tie, a busier copy "
        "should be slower, and 19 intervals in 20 should hold the median of the runs. The last two "
        "columns are medians.\n\n",
        out);
    kf_table_print(&close, out, true);
    if (witnessed.count > header) {
        fputs("\nThese builds mislead a careless timer. Each ratio should be that of a plain loop, "
              "with or without a third build beside the two.\n\n",
              out);
        kf_table_print(&witnessed, out, true);
    }
}

// Neither has set-up to speak of, and by the timer the first takes half as long again as the
// second.
static bool clearly_differ(const json_t *slower, const json_t *faster) {
    return !json_object_get(json_object_get(slower, "build"), "setup_seconds") &&
           !json_object_get(json_object_get(faster, "build"), "setup_seconds") &&
           kf_row_time(slower, "geomean") >= 1.5 * kf_row_time(faster, "geomean");
}

static void add_order_row(kf_table *table, const json_t *result) {
    const json_t *rows = json_object_get(result, "implementations");
    int pairs = 0;
    int alike = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        for (size_t j = i + 1; j < json_array_size(rows); j++) {
            const json_t *slower = json_array_get(rows, i);
            const json_t *faster = json_array_get(rows, j);
            if (clearly_differ(slower, faster)) {
                pairs++;
                alike += kf_process_ns(slower) > kf_process_ns(faster);
            }
        }
    }
    kf_cell(table, "%s", kf_family_at(result, 0));
    kf_cell(table, "%d", pairs);
    kf_cell(table, "%d", alike);
}

void kf_print_hyperfine_check(FILE *out, const json_t *results) {
    kf_table table = {.alignment = "lrr"};
    kf_cells(&table, "family|pairs that differ by half|ordered alike");
    for (size_t i = 0; i < json_array_size(results); i++) {
        add_order_row(&table, json_array_get(results, i));
    }
    fputs("\nOn one family, hyperfine should order two builds as the timer does, if they differ by "
          "half.\n\n",
          out);
    kf_table_print(&table, out, true);
}
