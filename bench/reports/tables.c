#include "bench/reports/tables.h"

#include "base/table.h"

#include <math.h>

const kf_table_spec kf_ranking_table = {
    .lines = KF_RANKING,
    .fits = true,
    .columns = {{KF_RANKING_TITLE, .title = "build"},
                {KF_TIME_WITH_INTERVAL, .scope = KF_OVERALL},
                {KF_TIME, .scope = KF_SEARCHED},
                {KF_TIME, .scope = KF_WORST},
                {KF_SPEED_UP, KF_OVERALL, .title = "speed-up"},
                {KF_WHOLE_TIME_A_PUZZLE, .title = "hyperfine"}},
};

const kf_table_spec kf_family_table = {
    .lines = KF_RANKING,
    .fits = true,
    .columns = {{KF_LABEL, .title = "by family"}, {KF_TIME, .scope = KF_EACH_FAMILY}},
};

const kf_table_spec kf_all_times_table = {
    .heading = "Time per puzzle, by Google Benchmark",
    .lines = KF_LADDER,
    .columns = {{KF_TITLE, .title = "build"},
                {KF_TIME_WITH_INTERVAL, .scope = KF_EACH_FAMILY},
                {KF_TIME_WITH_INTERVAL, .scope = KF_OVERALL},
                {KF_TIME_WITH_INTERVAL, .scope = KF_SEARCHED},
                {KF_TIME_WITH_INTERVAL, .scope = KF_WORST}},
};

const kf_table_spec kf_speed_up_table = {
    .heading = "Speed-up over {baseline}",
    .lines = KF_LADDER,
    .columns = {{KF_LABEL, .title = "build"},
                {KF_SPEED_UP, .scope = KF_EACH_FAMILY},
                {KF_SPEED_UP, .scope = KF_OVERALL},
                {KF_SPEED_UP, .scope = KF_SEARCHED}},
};

const kf_table_spec kf_floor_table = {
    .heading = "Time over the read floor",
    .lines = KF_LADDER,
    .columns = {{KF_LABEL, .title = "build"},
                {KF_OVER_FLOOR, .scope = KF_OVERALL},
                {KF_OVER_FLOOR, .scope = KF_SEARCHED},
                {KF_MOST_OVER_FLOOR, .title = "slowest family"},
                {KF_OVER_FLOOR, .scope = KF_WORST}},
};

const kf_table_spec kf_process_table = {
    .heading = "Whole processes, by hyperfine",
    .lines = KF_LADDER,
    .columns = {{KF_LABEL, .title = "build"},
                {KF_WHOLE_PUZZLES, .title = "puzzles"},
                {KF_WHOLE_TIME, .title = "time ± standard deviation"},
                {KF_WHOLE_TIME_A_PUZZLE, .title = "per puzzle"}},
};

const kf_table_spec kf_pair_table = {
    .by_scope = true,
    .fits = true,
    .columns = {{KF_SCOPE_TITLE, .title = "family"},
                {KF_TIME_OF_A, .title = "A"},
                {KF_TIME, .title = "B"},
                {KF_RATIO, .title = "B/A"},
                {KF_INTERVAL, .title = "{confidence} interval"},
                {KF_DIRECTION, .title = "B is"},
                {KF_PASSES_MARGIN, .title = "margin"}},
};

const kf_table_spec kf_against_a_table = {
    .lines = KF_RANKING,
    .fits = true,
    .columns = {{KF_TITLE, .title = "build"},
                {KF_TIME, .scope = KF_OVERALL},
                {KF_RATIO, KF_OVERALL, .title = "time/A"},
                {KF_INTERVAL, KF_OVERALL, .title = "{confidence} interval"},
                {KF_DIRECTION, KF_OVERALL, .title = "vs A"},
                {KF_PASSES_MARGIN, KF_OVERALL, .title = "margin"},
                {KF_TIME, .scope = KF_WORST}},
};

const kf_table_spec kf_family_ratio_table = {
    .lines = KF_RANKING,
    .fits = true,
    .columns = {{KF_LABEL, .title = "time/A"},
                {KF_RATIO, .scope = KF_EACH_FAMILY},
                {KF_RATIO, .scope = KF_SEARCHED}},
};

const kf_table_spec kf_trend_table = {
    .heading = "Commit by commit, each against the one above",
    .lines = KF_HISTORY,
    .fits = true,
    .columns = {{KF_REVISION, .title = "revision"},
                {KF_TIME, .scope = KF_OVERALL},
                {KF_RATIO, KF_STEP, .title = "ratio"},
                {KF_INTERVAL, KF_STEP, .title = "interval"},
                {KF_DIRECTION, KF_STEP, .title = "change"},
                {KF_SUBJECT, .title = "subject", .widest = 24}},
};

const kf_table_spec kf_set_up_table = {
    .lines = KF_LADDER,
    .fits = true,
    .columns = {{KF_LABEL, .title = "build"},
                {KF_SET_UP, .title = "one-off set-up, not counted"},
                {KF_SHARE_OF_SET_UP, .title = "share of hyperfine's time"},
                {KF_UNSETTLED, .title = "its memory"}},
};

const kf_table_spec kf_idea_table = {
    .heading = "The ideas",
    .lines = KF_LADDER,
    .columns = {{KF_LABEL, .title = "build"}, {KF_IDEA, .title = "idea"}},
};

const kf_table_spec kf_build_table = {
    .heading = "The builds",
    .lines = KF_LADDER,
    .columns = {{KF_LABEL, .title = "build"},
                {KF_MET, .title = "different puzzles timed"},
                {KF_COMPILER, .title = "compiler"},
                {KF_COMMIT, .title = "commit"},
                {KF_FLAGS, .title = "flags"}},
};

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
