#include "tables.h"

#include "json.h"
#include "measure.h"
#include "table.h"

#include <math.h>
#include <string.h>

typedef struct {
    FILE *out;
    const json_t *result, *rows;
    bool markdown;
    int families, columns; // the families, then the mean, then the worst puzzle if any has one
} sheet;

static sheet sheet_of(FILE *out, const json_t *result, bool markdown) {
    sheet s = {out,
               result,
               json_object_get(result, "implementations"),
               markdown,
               kf_min((int)json_array_size(json_object_get(result, "families")), KF_MAX_POOLS),
               0};
    s.columns = s.families + 1 + (json_object_get(json_array_get(s.rows, 0), "worst") != NULL);
    return s;
}

static const char *column_name(const sheet *s, int column) {
    if (column >= s->families) {
        return column == s->families ? "geomean" : "worst";
    }
    return json_string_value(
        json_array_get(json_object_get(s->result, "families"), (size_t)column));
}

static const json_t *cell_at(const sheet *s, const json_t *row, int column) {
    const json_t *holder = column < s->families ? json_object_get(row, "families") : row;
    return json_object_get(holder, column_name(s, column));
}

static bool is_wrong(const json_t *row) {
    return strcmp(kf_string_at(row, "verdict"), "wrong") == 0;
}

static void print_heading(const sheet *s, const char *title) {
    fprintf(s->out, s->markdown ? "\n### %s\n\n" : "\n%s\n\n", title);
}

static kf_table start_table(const sheet *s, const char *title, int columns) {
    static const char alignment[] = "lrrrrrrrrrr";
    static char cut[sizeof alignment];
    print_heading(s, title);
    snprintf(cut, sizeof cut, "%.*s", columns + 1, alignment);
    kf_table table = {.alignment = cut};
    kf_cell(&table, "implementation");
    for (int column = 0; column < columns; column++) {
        kf_cell(&table, "%s", column_name(s, column));
    }
    return table;
}

static bool overlap(const json_t *a, const json_t *b) {
    return b && kf_number_at(a, "low") <= kf_number_at(b, "high") &&
           kf_number_at(b, "low") <= kf_number_at(a, "high");
}

static void print_times(const sheet *s) {
    kf_table table = start_table(s, "Time per puzzle, by Google Benchmark", s->columns);
    bool some_prefix = false;
    for (size_t i = 0; i < json_array_size(s->rows); i++) {
        const json_t *row = json_array_get(s->rows, i);
        kf_cell(&table, "%s", kf_string_at(row, "name"));
        if (is_wrong(row)) {
            kf_cell(&table, "WRONG");
        }
        for (int column = 0; column < s->columns && cell_at(s, row, column); column++) {
            const json_t *cell = cell_at(s, row, column);
            const json_t *above = i ? cell_at(s, json_array_get(s->rows, i - 1), column) : NULL;
            bool prefix = column < s->families &&
                          kf_number_at(cell, "puzzles") < kf_number_at(s->result, "pool");
            double time = kf_number_at(cell, "ns");
            some_prefix |= prefix;
            kf_cell(&table, "%s%s%s ±%.0f%%", overlap(cell, above) ? "≈" : "", prefix ? "†" : "",
                    kf_duration(time).text, ceil(100 * (kf_number_at(cell, "high") / time - 1)));
        }
        kf_end_row(&table);
    }
    kf_table_print(&table, s->out, s->markdown);
    fprintf(s->out,
            "\n± is the 95%% interval over %.0f processes. ≈ differs from the row above only by "
            "noise.\n",
            kf_number_at(s->result, "processes"));
    if (some_prefix) {
        fputs("† is timed on a prefix of the pool, and its ratios use that prefix on both sides.\n",
              s->out);
    }
    if (s->columns > s->families + 1) {
        fputs("worst is the slowest puzzle found for that row, repeated, which flatters the branch "
              "predictor.\n",
              s->out);
    }
}

static void add_ratio(kf_table *table, double ratio) {
    kf_cell(table, "%s", ratio > 0 ? kf_times(ratio).text : "");
}

static void print_speed_ups(const sheet *s) {
    if (!json_object_get(cell_at(s, json_array_get(s->rows, 0), 0), "speed_up")) {
        fputs("Speed-ups are shown when " KF_BASELINE " is timed too.\n", s->out);
        return;
    }
    kf_table table = start_table(s, "Speed-up over " KF_BASELINE, s->families + 1);
    for (size_t i = 0; i < json_array_size(s->rows) && !is_wrong(json_array_get(s->rows, i)); i++) {
        const json_t *row = json_array_get(s->rows, i);
        kf_cell(&table, "%s", kf_string_at(row, "name"));
        for (int column = 0; column <= s->families; column++) {
            add_ratio(&table, kf_number_at(cell_at(s, row, column), "speed_up"));
        }
    }
    kf_table_print(&table, s->out, s->markdown);
}

// Three cells: the mean, the slowest family and the worst puzzle.
static void add_floor_ratios(kf_table *table, const sheet *s, const json_t *row) {
    double slowest = 0;
    for (int column = 0; column < s->families; column++) {
        slowest = fmax(slowest, kf_number_at(cell_at(s, row, column), "over_floor"));
    }
    add_ratio(table, kf_number_at(json_object_get(row, "geomean"), "over_floor"));
    add_ratio(table, slowest);
    add_ratio(table, kf_number_at(json_object_get(row, "worst"), "over_floor"));
}

static void print_over_floor(const sheet *s) {
    print_heading(s, "Time over the read floor");
    kf_table table = {.alignment = "lrrrl"};
    kf_cells(&table, "implementation|geomean|slowest family|worst|idea");
    for (size_t i = 0; i < json_array_size(s->rows) && !is_wrong(json_array_get(s->rows, i)); i++) {
        const json_t *row = json_array_get(s->rows, i);
        kf_cell(&table, "%s", kf_string_at(row, "name"));
        add_floor_ratios(&table, s, row);
        kf_cell(&table, "%s", kf_string_at(row, "description"));
    }
    kf_table_print(&table, s->out, s->markdown);
}

static void print_processes(const sheet *s) {
    if (!json_is_object(json_object_get(json_array_get(s->rows, 0), "process"))) {
        return;
    }
    print_heading(s, "Whole process of `keyfit solve --impl NAME`, by hyperfine");
    kf_table table = {.alignment = "lrrr"};
    kf_cells(&table, "implementation|batch|time|per puzzle");
    for (size_t i = 0; i < json_array_size(s->rows); i++) {
        const json_t *row = json_array_get(s->rows, i);
        const json_t *process = json_object_get(row, "process");
        double seconds = kf_number_at(process, "seconds");
        if (seconds > 0) {
            kf_cell(&table, "%s", kf_string_at(row, "name"));
            kf_cell(&table, "%s", kf_commas((uint64_t)kf_number_at(process, "puzzles")).text);
            kf_cell(&table, "%s ±%.0f%%", kf_duration(seconds * 1e9).text,
                    ceil(100 * kf_number_at(process, "deviation") / seconds));
            kf_cell(&table, "%s",
                    kf_duration(seconds * 1e9 / kf_number_at(process, "puzzles")).text);
        }
    }
    kf_table_print(&table, s->out, s->markdown);
    fputs("\n± is the standard deviation. The read_floor row is the cost of starting, reading and "
          "parsing.\n",
          s->out);
}

void kf_print_bench(FILE *out, const json_t *result, bool markdown) {
    sheet s = sheet_of(out, result, markdown);
    int size = (int)kf_number_at(result, "size");
    kf_word pool = kf_commas((uint64_t)kf_number_at(result, "pool"));
    if (size) {
        fprintf(out, "%d×%d, %s puzzles a family.\n", size, size, pool.text);
    } else {
        fprintf(out, "Your puzzles: %s.\n", pool.text);
    }
    fprintf(out, "CPU: %s. Compiler: %s %s. Commit: %s.\n", kf_string_at(result, "cpu"),
            kf_string_at(result, "compiler"), kf_string_at(result, "flags"),
            kf_string_at(result, "commit"));
    print_times(&s);
    print_speed_ups(&s);
    print_over_floor(&s);
    print_processes(&s);
}

void kf_print_headline(FILE *out, const json_t *result, bool markdown) {
    sheet s = sheet_of(out, result, markdown);
    kf_table table = {.alignment = "lrrrrr"};
    kf_cells(&table,
             "implementation|per puzzle|speed-up|over the floor|slowest family|worst puzzle");
    for (size_t i = 0; i < json_array_size(s.rows); i++) {
        const json_t *row = json_array_get(s.rows, i);
        const json_t *mean = json_object_get(row, "geomean");
        kf_cell(&table, "%s", kf_string_at(row, "name"));
        kf_cell(&table, "%s", kf_duration(kf_number_at(mean, "ns")).text);
        add_ratio(&table, kf_number_at(mean, "speed_up"));
        add_floor_ratios(&table, &s, row);
    }
    kf_table_print(&table, out, markdown);
}
