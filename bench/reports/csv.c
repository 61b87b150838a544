#include "bench/reports/csv.h"

#include "base/array.h"
#include "base/json.h"
#include "base/table.h"
#include "bench/reports/timings.h"

// Where a column's field is found.
typedef enum { RUN, ROW, BUILD, FAMILY_NAME, TIME, RATIO, GEOMEAN, SEARCHED, WORST } holder;

typedef enum { BOTH, BENCH, COMPARE } command;

typedef struct {
    const char *title;
    holder holder;
    const char *field;
    command command;
} column;

static const column columns[] = {
    {"build", ROW, "name", BOTH},
    {"size", RUN, "size", BOTH},
    {"key_size", RUN, "key_size", BOTH},
    {"family", FAMILY_NAME, "", BOTH},
    {"ns", TIME, "ns", BOTH},
    {"low", TIME, "low", BENCH},
    {"high", TIME, "high", BENCH},
    {"speed_up", TIME, "speed_up", BENCH},
    {"over_floor", TIME, "over_floor", BENCH},
    {"met", TIME, "met", BENCH},
    {"verdict", ROW, "verdict", BENCH},
    {"ratio", RATIO, "ratio", COMPARE},
    {"ratio_low", RATIO, "low", COMPARE},
    {"ratio_high", RATIO, "high", COMPARE},
    {"verdict", RATIO, "verdict", COMPARE},
    {"geomean_ns", GEOMEAN, "ns", BOTH},
    {"searched_ns", SEARCHED, "ns", BOTH},
    {"worst_ns", WORST, "ns", BOTH},
    {"compiler", BUILD, "compiler", BOTH},
    {"flags", BUILD, "flags", BOTH},
    {"commit", BUILD, "commit", BOTH},
    {"subject", BUILD, "subject", BOTH},
    {"description", ROW, "description", BENCH},
    {"cpu", RUN, "cpu", BOTH},
    {"date", RUN, "date", BOTH},
};

static bool is_for(const column *c, const json_t *run) {
    return c->command != (kf_is_comparison(run) ? BENCH : COMPARE);
}

static void add_value(kf_table *table, const json_t *value) {
    if (json_is_string(value)) {
        kf_cell(table, "%s", json_string_value(value));
    } else if (json_is_number(value)) {
        kf_cell(table, json_is_integer(value) ? "%.0f" : "%.6g", json_number_value(value));
    } else {
        kf_cell(table, "%s", "");
    }
}

static void add_row(kf_table *table, const json_t *run, const json_t *row, const char *family) {
    const json_t *holders[] = {
        [RUN] = run,
        [ROW] = row,
        [BUILD] = json_object_get(row, "build"),
        [TIME] = kf_row_cell(row, family),
        [RATIO] = json_object_get(kf_row_cell(row, family), "over_a"),
        [GEOMEAN] = kf_row_cell(row, "geomean"),
        [SEARCHED] = kf_row_cell(row, "searched"),
        [WORST] = kf_row_cell(row, "worst"),
    };
    for (int i = 0; i < KF_COUNT(columns); i++) {
        const column *c = &columns[i];
        if (c->holder == FAMILY_NAME) {
            kf_cell(table, "%s", family);
        } else if (is_for(c, run)) {
            add_value(table, json_object_get(holders[c->holder], c->field));
        }
    }
}

void kf_print_csv(FILE *out, const json_t *runs) {
    kf_text alignment = {0};
    kf_table table = {.alignment = alignment.text};
    for (int i = 0; i < KF_COUNT(columns); i++) {
        if (is_for(&columns[i], json_array_get(runs, 0))) {
            kf_append(&alignment, "l");
            kf_cell(&table, "%s", columns[i].title);
        }
    }
    for (size_t size = 0; size < json_array_size(runs); size++) {
        const json_t *run = json_array_get(runs, size);
        size_t index;
        const json_t *row;
        json_array_foreach(json_object_get(run, "implementations"), index, row) {
            for (size_t i = 0; kf_family_at(run, i); i++) {
                add_row(&table, run, row, kf_family_at(run, i));
            }
        }
    }
    kf_put_table((kf_document){out, KF_CSV}, &table);
}
