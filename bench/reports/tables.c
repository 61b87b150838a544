#include "bench/reports/tables.h"

#include "base/array.h"
#include "base/json.h"
#include "bench/reports/provenance.h"
#include "bench/reports/summary.h"

#include <math.h>
#include <string.h>

// The families come first, and then whichever of these the result has.
static const char *const summaries[] = {"geomean", "searched", "worst"};
enum { MOST_COLUMNS = KF_FAMILIES + KF_COUNT(summaries) };

typedef struct {
    kf_document document;
    const json_t *result, *rows;
    const char *names[MOST_COLUMNS];
    int families, columns;
    char alignment[MOST_COLUMNS + 2];
} sheet;

static sheet sheet_of(kf_document document, const json_t *result) {
    sheet s = {document, result, .rows = json_object_get(result, "implementations")};
    for (; s.families < KF_FAMILIES && kf_family_at(result, (size_t)s.families); s.families++) {
        s.names[s.columns++] = kf_family_at(result, (size_t)s.families);
    }
    for (int i = 0; i < KF_COUNT(summaries); i++) {
        if (kf_has_column(result, summaries[i])) {
            s.names[s.columns++] = summaries[i];
        }
    }
    return s;
}

static const json_t *cell_at(const sheet *s, const json_t *row, int column) {
    return kf_row_cell(row, s->names[column]);
}

// NULL past the last row that has times: the wrong ones come after those.
static const json_t *timed_row(const sheet *s, size_t index) {
    const json_t *row = json_array_get(s->rows, index);
    return kf_row_time(row, "geomean") > 0 ? row : NULL;
}

static kf_table start_table(sheet *s, const char *title, int columns) {
    kf_heading(s->document, title);
    snprintf(s->alignment, sizeof s->alignment, "l%.*s", columns, "rrrrrrrrrrr");
    kf_table table = {.alignment = s->alignment};
    kf_cell(&table, "implementation");
    for (int column = 0; column < columns; column++) {
        kf_cell(&table, "%s", s->names[column]);
    }
    return table;
}

static bool overlap(const json_t *a, const json_t *b) {
    return b && kf_number_at(a, "low") <= kf_number_at(b, "high") &&
           kf_number_at(b, "low") <= kf_number_at(a, "high");
}

// Returns whether it is marked as timed on a part of the pool.
static bool add_time(kf_table *table, const sheet *s, size_t row, int column) {
    const json_t *cell = cell_at(s, json_array_get(s->rows, row), column);
    const json_t *above = row ? cell_at(s, json_array_get(s->rows, row - 1), column) : NULL;
    if (!cell) {
        kf_cell(table, "%s", "");
        return false;
    }
    bool partial =
        column < s->families && kf_number_at(cell, "puzzles") < kf_number_at(s->result, "pool");
    kf_cell(table, "%s%s%s", overlap(cell, above) ? "≈" : "", partial ? "†" : "",
            kf_time_with_interval(cell).text);
    return partial;
}

static void print_notes(const sheet *s, bool partial) {
    kf_paragraph(
        s->document,
        "± is the 95%% interval over %.0f processes of each. ≈ differs from the row above only by "
        "noise.",
        kf_number_at(s->result, "processes"));
    if (partial) {
        kf_paragraph(s->document, "† was timed on fewer puzzles than the pool holds.");
    }
    if (kf_has_column(s->result, "searched")) {
        kf_paragraph(s->document,
                     "searched is the mean of planted, near_miss, sparse and one_hole, which no "
                     "count of cells decides.");
    }
    if (kf_has_column(s->result, "worst")) {
        kf_paragraph(s->document,
                     "worst is the slowest puzzle known for that row, repeated, which flatters the "
                     "branch predictor.");
    }
    size_t index;
    const json_t *row;
    json_array_foreach(s->rows, index, row) {
        if (json_object_get(row, "same_as")) {
            kf_paragraph(s->document, "%s runs %s on this CPU.", kf_string_at(row, "name"),
                         kf_string_at(row, "same_as"));
        }
    }
    kf_print_caveats(s->document, s->result);
    kf_gap(s->document);
}

static void print_times(sheet *s) {
    kf_table table = start_table(s, "Time per puzzle, by Google Benchmark", s->columns);
    bool partial = false;
    for (size_t row = 0; row < json_array_size(s->rows); row++) {
        kf_cell(&table, "%s", kf_string_at(json_array_get(s->rows, row), "name"));
        if (!timed_row(s, row)) {
            kf_cell(&table, "WRONG");
        }
        for (int column = 0; column < s->columns && timed_row(s, row); column++) {
            partial |= add_time(&table, s, row, column);
        }
        kf_end_row(&table);
    }
    kf_put_table(s->document, &table);
    print_notes(s, partial);
}

static void add_ratio(kf_table *table, double ratio) {
    kf_cell(table, "%s", ratio > 0 ? kf_times(ratio).text : "");
}

static void print_speed_ups(sheet *s) {
    const json_t *to_beat = kf_row_to_beat(s->result);
    if (!to_beat) {
        return;
    }
    int columns = s->columns - kf_has_column(s->result, "worst");
    kf_text title = kf_format("Speed-up over %s", kf_string_at(to_beat, "name"));
    kf_table table = start_table(s, title.text, columns);
    for (size_t i = 0; timed_row(s, i); i++) {
        const json_t *row = timed_row(s, i);
        kf_cell(&table, "%s", kf_string_at(row, "name"));
        for (int column = 0; column < columns; column++) {
            add_ratio(&table, kf_speed_up(to_beat, row, s->names[column]));
        }
    }
    kf_put_table(s->document, &table);
}

// Two cells: the mean and the slowest family.
static void add_floor_ratios(kf_table *table, const sheet *s, const json_t *row) {
    double slowest = 0;
    for (int column = 0; column < s->families; column++) {
        slowest = fmax(slowest, kf_number_at(cell_at(s, row, column), "over_floor"));
    }
    add_ratio(table, kf_number_at(json_object_get(row, "geomean"), "over_floor"));
    add_ratio(table, slowest);
}

static void print_over_floor(const sheet *s) {
    kf_heading(s->document, "Time over the read floor");
    kf_table table = {.alignment = "lrrrrl"};
    kf_cells(&table, "implementation|geomean|slowest family|worst|puzzles met|idea");
    for (size_t i = 0; timed_row(s, i); i++) {
        const json_t *row = timed_row(s, i);
        kf_cell(&table, "%s", kf_string_at(row, "name"));
        add_floor_ratios(&table, s, row);
        add_ratio(&table, kf_number_at(json_object_get(row, "worst"), "over_floor"));
        uint64_t met = (uint64_t)kf_number_at(json_object_get(row, "build"), "met");
        kf_cell(&table, "%s", met ? kf_commas(met).text : "");
        kf_cell(&table, "%s", kf_string_at(row, "description"));
    }
    kf_put_table(s->document, &table);
}

static void print_processes(const sheet *s) {
    if (!json_is_object(json_object_get(timed_row(s, 0), "process"))) {
        return;
    }
    kf_heading(s->document, "Whole processes, by hyperfine");
    kf_table table = {.alignment = "lrrr"};
    kf_cells(&table, "implementation|batch|time|per puzzle");
    for (size_t i = 0; timed_row(s, i); i++) {
        const json_t *process = json_object_get(timed_row(s, i), "process");
        double seconds = kf_number_at(process, "seconds");
        if (seconds > 0) {
            kf_cell(&table, "%s", kf_string_at(timed_row(s, i), "name"));
            kf_cell(&table, "%s", kf_commas((uint64_t)kf_number_at(process, "puzzles")).text);
            kf_cell(&table, "%s ±%.0f%%", kf_duration(seconds * 1e9).text,
                    ceil(100 * kf_number_at(process, "deviation") / seconds));
            kf_cell(&table, "%s", kf_duration(kf_process_ns(timed_row(s, i))).text);
        }
    }
    kf_put_table(s->document, &table);
    kf_paragraph(s->document,
                 "± is the standard deviation. Nothing is taken off: the read_floor row shows "
                 "what starting and reading cost.");
    kf_gap(s->document);
}

// The opening lines name one compiler and commit. A terminal gets this table only if some build has
// others, as one with a revision, a compiler or a flag in its word does.
static void print_builds(const sheet *s) {
    bool wanted = false;
    size_t index;
    const json_t *row;
    json_array_foreach(s->rows, index, row) {
        const json_t *build = json_object_get(row, "build");
        wanted |= build &&
                  (s->document.markup == KF_MARKDOWN || strpbrk(kf_string_at(build, "word"), "@:"));
    }
    if (wanted) {
        kf_heading(s->document, "Builds");
        kf_print_builds(s->document, s->result);
    }
}

void kf_print_all_tables(kf_document document, const json_t *result) {
    sheet s = sheet_of(document, result);
    // A reader of a pull request starts at the top, and one at a terminal at the bottom.
    if (document.markup == KF_MARKDOWN) {
        kf_print_outcome(document, result);
    }
    kf_print_opening(document, result);
    kf_gap(document);
    print_times(&s);
    print_speed_ups(&s);
    print_over_floor(&s);
    print_processes(&s);
    kf_print_trend(document, result);
    print_builds(&s);
    if (document.markup == KF_PLAIN) {
        kf_print_outcome(document, result);
    }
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

void kf_print_growth(kf_document document, const json_t *runs) {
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
        if (isfinite(growth) && growth > 0) {
            kf_cell(&table, "%s", name);
            for (int i = 0; i < count; i++) {
                kf_cell(&table, "%s",
                        kf_duration(kf_row_time(kf_row_named(columns[i], name), "geomean")).text);
            }
            double power =
                log(growth) / log(kf_number_at(last, "size") / kf_number_at(before, "size"));
            kf_cell(&table, "%.1f", fabs(power) < 0.05 ? 0 : power); // never "-0.0"
        }
    }
    kf_put_table(document, &table);
}

void kf_print_headline(FILE *out, const json_t *result) {
    sheet s = sheet_of((kf_document){out, KF_MARKDOWN}, result);
    kf_table table = {.alignment = "lrrrrrr"};
    kf_cells(&table, "implementation|six families|the four searched|worst puzzle|speed-up|"
                     "over the floor|slowest family");
    for (size_t i = 0; timed_row(&s, i); i++) {
        const json_t *row = timed_row(&s, i);
        const char *runs = kf_string_at(json_object_get(row, "build"), "runs");
        kf_cell(&table, *runs ? "%s, which runs %s" : "%s", kf_string_at(row, "name"), runs);
        for (int column = 0; column < KF_COUNT(summaries); column++) {
            double time = kf_row_time(row, summaries[column]);
            kf_cell(&table, "%s", time > 0 ? kf_duration(time).text : "");
        }
        add_ratio(&table, kf_number_at(json_object_get(row, "geomean"), "speed_up"));
        add_floor_ratios(&table, &s, row);
    }
    kf_table_print(&table, out, true);
}
