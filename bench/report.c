#include "report.h"

#include "charts.h"
#include "files.h"
#include "json.h"
#include "keyfit.h"
#include "table.h"
#include "tables.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OPENING "# Timings\n\nWritten by `keyfit bench --report`"
static const char *const report_files[] = {"README.md", "bench.json", "ladder.svg", "sizes.svg"};

void kf_report_timings(FILE *page, const char *folder, const json_t *result) {
    kf_draw_ladder(kf_format("%s/ladder.svg", folder).text, result);
    fputs("## Time per puzzle\n\n![Time per puzzle, on a log scale](ladder.svg)\n\n", page);
    kf_print_bench(page, result, true);
}

// The first, the last, and the one nearest half the size of the last.
static int choose_columns(const json_t *runs, const json_t *columns[3]) {
    size_t last = json_array_size(runs) - 1;
    double half = kf_number_at(json_array_get(runs, last), "size") / 2;
    size_t middle = 1;
    while (middle + 1 < last && kf_number_at(json_array_get(runs, middle), "size") < half) {
        middle++;
    }
    columns[0] = json_array_get(runs, 0);
    columns[1] = json_array_get(runs, middle);
    columns[2] = json_array_get(runs, last);
    return middle < last ? 3 : 2;
}

static void print_growth(FILE *page, const json_t *runs) {
    const json_t *columns[3];
    int count = choose_columns(runs, columns);
    kf_table table = {.alignment = count == 3 ? "lrrrr" : "lrrr"};
    kf_cell(&table, "implementation");
    for (int i = 0; i < count; i++) {
        kf_cell(&table, "N = %g", kf_number_at(columns[i], "size"));
    }
    kf_cell(&table, "power of N between the last two");
    const json_t *before = columns[count - 2];
    const json_t *last = columns[count - 1];
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(last, "implementations"), index, row) {
        const char *name = kf_string_at(row, "name");
        double growth =
            kf_row_time(row, "geomean") / kf_row_time(kf_row_named(before, name), "geomean");
        if (isfinite(growth)) {
            kf_cell(&table, "%s", name);
            for (int i = 0; i < count; i++) {
                kf_cell(&table, "%s",
                        kf_duration(kf_row_time(kf_row_named(columns[i], name), "geomean")).text);
            }
            kf_cell(&table, "%.1f",
                    log(growth) / log(kf_number_at(last, "size") / kf_number_at(before, "size")));
        }
    }
    kf_table_print(&table, page, true);
}

void kf_report_sizes(FILE *page, const char *folder, const json_t *runs) {
    if (json_array_size(runs) < 2) {
        return;
    }
    kf_draw_sizes(kf_format("%s/sizes.svg", folder).text, runs);
    fputs("## Time against size\n\n![Mean time per puzzle against size](sizes.svg)\n\n"
          "The geometric mean of the families, with the sizes timed in turn. At small N nearly all "
          "`sparse` locks have no holes, which any check sees at once, and a family has so few "
          "puzzles that they repeat.\n\n",
          page);
    print_growth(page, runs);
    fputc('\n', page);
}

void kf_claim_report_folder(const char *folder) {
    if (!kf_can_write_in(folder)) {
        kf_die("--report cannot write in \"%s\": %s", folder, strerror(errno));
    }
    char *page = kf_read_file(kf_format("%s/README.md", folder).text, NULL);
    bool is_ours = page && kf_starts_with(page, OPENING);
    free(page);
    for (size_t i = 0; i < sizeof report_files / sizeof *report_files && !is_ours; i++) {
        kf_text path = kf_format("%s/%s", folder, report_files[i]);
        if (kf_exists(path.text)) {
            kf_die("--report would replace %s, which it did not write; expected a new folder, or "
                   "that of an earlier report",
                   path.text);
        }
    }
}

void kf_write_report(const char *folder, const json_t *runs) {
    json_t *by_size = json_array();
    kf_draft data = kf_draft_open(kf_format("%s/bench.json", folder).text);
    for (int size = 0; size <= KF_MAX_SIZE; size++) {
        size_t index;
        json_t *run;
        json_array_foreach(runs, index, run) {
            if (kf_number_at(run, "size") == size) {
                json_array_append(by_size, run);
                json_dumpf(run, data.stream, JSON_REAL_PRECISION(5));
                fputc('\n', data.stream);
            }
        }
    }
    kf_draft_commit(&data);
    unlink(kf_format("%s/sizes.svg", folder).text); // an earlier report's

    kf_draft page = kf_draft_open(kf_format("%s/README.md", folder).text);
    fputs(OPENING ", from [bench.json](bench.json).\n\n", page.stream);
    kf_report_timings(page.stream, folder, json_array_get(by_size, json_array_size(by_size) - 1));
    kf_report_sizes(page.stream, folder, by_size);
    kf_draft_commit(&page);
    kf_note("the report is %s", page.path.text);
    json_decref(by_size);
}
