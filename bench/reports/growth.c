#include "bench/reports/growth.h"

#include "base/table.h"
#include "bench/reports/figures.h"

#include <math.h>

// The first, the last, and the one nearest half the size of the last.
static int choose_columns(const GPtrArray *results, const kf_result *columns[3]) {
    const kf_result *const *all = (const kf_result *const *)results->pdata;
    guint last = results->len - 1;
    guint middle = 1;
    while (middle + 1 < last && 2 * all[middle]->size < all[last]->size) {
        middle++;
    }
    columns[0] = all[0];
    columns[1] = all[middle];
    columns[2] = all[last];
    return middle < last ? 3 : 2;
}

void kf_print_growth(kf_document document, const GPtrArray *results) {
    const kf_result *columns[3];
    int count = choose_columns(results, columns);
    const kf_result *before = columns[count - 2];
    const kf_result *last = columns[count - 1];
    kf_table table = {.alignment = count == 3 ? "lrrrr" : "lrrr"};
    kf_cell(&table, "overall");
    for (int i = 0; i < count; i++) {
        kf_cell(&table, "N = %d", columns[i]->size);
    }
    kf_cell(&table, "power of N, from %d to %d", before->size, last->size);
    kf_row_list rows = kf_rows_in(last, KF_LADDER);
    for (int index = 0; index < rows.count; index++) {
        double earlier = kf_ns(kf_same_build(before, last, rows.at[index]), KF_OVERALL);
        double later = kf_ns(rows.at[index], KF_OVERALL);
        if (earlier == 0 || later == 0) {
            continue;
        }
        kf_cell(&table, "%s", rows.at[index]->label);
        for (int i = 0; i < count; i++) {
            const kf_row *row = kf_same_build(columns[i], last, rows.at[index]);
            kf_cell(&table, "%s", row ? kf_time_text(&row->times[KF_OVERALL]).text : "");
        }
        double power = log(later / earlier) / log((double)last->size / before->size);
        kf_cell(&table, "%.1f", fabs(power) < 0.05 ? 0 : power); // never "-0.0"
    }
    kf_put_table(document, &table);
}
