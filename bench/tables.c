#include "tables.h"

#include "json.h"
#include "provenance.h"

#include <math.h>
#include <string.h>

// The families come first, and then whichever of these the result has.
static const char *const summaries[] = {"geomean", "searched", "worst"};
enum { MOST_COLUMNS = KF_FAMILIES + KF_COUNT(summaries) };

typedef struct {
    FILE *out;
    const json_t *result, *rows;
    bool markdown;
    const char *names[MOST_COLUMNS];
    int families, columns;
    char alignment[MOST_COLUMNS + 2];
} sheet;

bool kf_needs_a_search(const char *family) {
    return strstr(" planted near_miss sparse one_hole ", kf_format(" %s ", family).text) != NULL;
}

const json_t *kf_row_named(const json_t *result, const char *name) {
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        if (strcmp(kf_string_at(row, "name"), name) == 0) {
            return row;
        }
    }
    return NULL;
}

double kf_row_time(const json_t *row, const char *column) {
    return kf_number_at(json_object_get(row, column), "ns");
}

static sheet sheet_of(FILE *out, const json_t *result, bool markdown) {
    sheet s = {out, result, json_object_get(result, "implementations"), .markdown = markdown};
    const json_t *families = json_object_get(result, "families");
    for (; s.families < kf_min((int)json_array_size(families), KF_FAMILIES); s.families++) {
        const char *name = json_string_value(json_array_get(families, (size_t)s.families));
        s.names[s.columns++] = name ? name : "";
    }
    for (int i = 0; i < KF_COUNT(summaries); i++) {
        bool present = false;
        for (size_t row = 0; row < json_array_size(s.rows); row++) {
            present |= kf_row_time(json_array_get(s.rows, row), summaries[i]) > 0;
        }
        s.names[s.columns] = summaries[i];
        s.columns += present;
    }
    return s;
}

static bool has_column(const sheet *s, const char *name) {
    bool found = false;
    for (int column = s->families; column < s->columns; column++) {
        found |= strcmp(s->names[column], name) == 0;
    }
    return found;
}

static const json_t *cell_at(const sheet *s, const json_t *row, int column) {
    const json_t *holder = column < s->families ? json_object_get(row, "families") : row;
    return json_object_get(holder, s->names[column]);
}

// NULL past the last row that has times: the wrong ones come after those.
static const json_t *timed_row(const sheet *s, size_t index) {
    const json_t *row = json_array_get(s->rows, index);
    return kf_row_time(row, "geomean") > 0 ? row : NULL;
}

static void print_heading(const sheet *s, const char *title) {
    fprintf(s->out, s->markdown ? "### %s\n\n" : "\n%s\n\n", title);
}

static kf_table start_table(sheet *s, const char *title, int columns) {
    print_heading(s, title);
    snprintf(s->alignment, sizeof s->alignment, "l%.*s", columns, "rrrrrrrrrrr");
    kf_table table = {.alignment = s->alignment};
    kf_cell(&table, "implementation");
    for (int column = 0; column < columns; column++) {
        kf_cell(&table, "%s", s->names[column]);
    }
    return table;
}

static void end_table(const sheet *s, kf_table *table, bool text_follows) {
    kf_table_print(table, s->out, s->markdown);
    fputs(s->markdown || text_follows ? "\n" : "", s->out);
}

static bool overlap(const json_t *a, const json_t *b) {
    return b && kf_number_at(a, "low") <= kf_number_at(b, "high") &&
           kf_number_at(b, "low") <= kf_number_at(a, "high");
}

// What the table of times has shown, that needs a note.
typedef struct {
    bool partial, disturbed;
} caveats;

static void add_time(kf_table *table, const sheet *s, size_t row, int column, caveats *seen) {
    const json_t *cell = cell_at(s, json_array_get(s->rows, row), column);
    const json_t *above = row ? cell_at(s, json_array_get(s->rows, row - 1), column) : NULL;
    double time = kf_number_at(cell, "ns");
    if (time <= 0) {
        kf_cell(table, "%s", "");
        return;
    }
    bool partial =
        column < s->families && kf_number_at(cell, "puzzles") < kf_number_at(s->result, "pool");
    double reach = fmax(kf_number_at(cell, "high") - time, time - kf_number_at(cell, "low"));
    seen->partial |= partial;
    seen->disturbed |= json_is_true(json_object_get(cell, "disturbed"));
    kf_cell(table, "%s%s%s ±%.0f%%", overlap(cell, above) ? "≈" : "", partial ? "†" : "",
            kf_duration(time).text, ceil(100 * reach / time));
}

static void print_notes(const sheet *s, caveats seen) {
    kf_paragraph(s->out, s->markdown,
                 "± is the 95%% interval over %.0f processes. ≈ differs from the row above only by "
                 "noise.",
                 kf_number_at(s->result, "processes"));
    if (seen.partial) {
        kf_paragraph(s->out, s->markdown, "† was timed on fewer puzzles than the pool holds.");
    }
    if (has_column(s, "searched")) {
        kf_paragraph(s->out, s->markdown,
                     "searched is the mean of planted, near_miss, sparse and one_hole, which no "
                     "count of cells decides.");
    }
    kf_text repeated = {0};
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(s->result, "repeats"), index, item) {
        kf_append(&repeated, "%s%s", index ? ", " : "",
                  json_is_string(item) ? json_string_value(item) : "");
    }
    if (repeated.text[0]) {
        kf_print_repeats(s->out, s->markdown, repeated.text);
    }
    if (has_column(s, "worst")) {
        kf_append(&repeated, "%sworst", repeated.text[0] ? ", " : "");
        kf_paragraph(s->out, s->markdown,
                     "worst is the slowest puzzle known for that row, repeated, which flatters the "
                     "branch predictor.");
    }
    json_array_foreach(s->rows, index, item) {
        const json_t *build = json_object_get(item, "build");
        if (*kf_string_at(build, "runs")) {
            kf_paragraph(s->out, s->markdown, "%s runs %s on this CPU.", kf_string_at(item, "name"),
                         kf_string_at(build, "runs"));
        }
        kf_print_build_notes(s->out, s->markdown, kf_string_at(item, "name"), build, repeated.text);
    }
    if (seen.disturbed) {
        kf_print_disturbance(s->out, s->markdown, s->result);
    }
}

static void print_times(sheet *s) {
    kf_table table = start_table(s, "Time per puzzle, by Google Benchmark", s->columns);
    caveats seen = {0};
    for (size_t row = 0; row < json_array_size(s->rows); row++) {
        kf_cell(&table, "%s", kf_string_at(json_array_get(s->rows, row), "name"));
        if (!timed_row(s, row)) {
            kf_cell(&table, "WRONG");
        }
        for (int column = 0; column < s->columns && timed_row(s, row); column++) {
            add_time(&table, s, row, column, &seen);
        }
        kf_end_row(&table);
    }
    end_table(s, &table, true);
    print_notes(s, seen);
}

static void add_ratio(kf_table *table, double ratio) {
    kf_cell(table, "%s", ratio > 0 ? kf_times(ratio).text : "");
}

static void print_speed_ups(sheet *s) {
    if (!json_object_get(cell_at(s, timed_row(s, 0), 0), "speed_up")) {
        kf_paragraph(s->out, s->markdown, "Speed-ups are shown when " KF_BASELINE " is timed too.");
        return;
    }
    int columns = s->columns - has_column(s, "worst");
    kf_table table = start_table(s, "Speed-up over " KF_BASELINE, columns);
    for (size_t row = 0; timed_row(s, row); row++) {
        kf_cell(&table, "%s", kf_string_at(timed_row(s, row), "name"));
        for (int column = 0; column < columns; column++) {
            add_ratio(&table, kf_number_at(cell_at(s, timed_row(s, row), column), "speed_up"));
        }
    }
    end_table(s, &table, false);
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
    print_heading(s, "Time over the read floor");
    kf_table table = {.alignment = "lrrrl"};
    kf_cells(&table, "implementation|geomean|slowest family|worst|idea");
    for (size_t i = 0; timed_row(s, i); i++) {
        const json_t *row = timed_row(s, i);
        kf_cell(&table, "%s", kf_string_at(row, "name"));
        add_floor_ratios(&table, s, row);
        add_ratio(&table, kf_number_at(json_object_get(row, "worst"), "over_floor"));
        kf_cell(&table, "%s", kf_string_at(row, "description"));
    }
    end_table(s, &table, false);
}

static void print_processes(const sheet *s) {
    if (!json_is_object(json_object_get(timed_row(s, 0), "process"))) {
        return;
    }
    print_heading(s, "Whole process of `keyfit solve --impl NAME`, by hyperfine");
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
            kf_cell(&table, "%s",
                    kf_duration(seconds * 1e9 / kf_number_at(process, "puzzles")).text);
        }
    }
    end_table(s, &table, true);
    kf_paragraph(s->out, s->markdown,
                 "± is the standard deviation. The read_floor row is the cost of starting, reading "
                 "and parsing.");
}

// The opening lines name one compiler and commit. A terminal gets this table only if some build has
// others, as one with a revision, a compiler or a flag in its word does.
static void print_builds(const sheet *s) {
    bool wanted = false;
    size_t index;
    const json_t *row;
    json_array_foreach(s->rows, index, row) {
        const json_t *build = json_object_get(row, "build");
        wanted |= build && (s->markdown || strpbrk(kf_string_at(build, "word"), "@:"));
    }
    if (wanted) {
        print_heading(s, "Builds");
        kf_table table = {.alignment = "llll"};
        kf_cells(&table, "implementation|compiler|flags|commit");
        json_array_foreach(s->rows, index, row) {
            kf_add_build_cells(&table, json_object_get(row, "build"));
        }
        end_table(s, &table, false);
    }
}

void kf_print_bench(FILE *out, const json_t *result, bool markdown) {
    sheet s = sheet_of(out, result, markdown);
    kf_text sizes = kf_sizes_of(result);
    kf_word pool = kf_commas((uint64_t)kf_number_at(result, "pool"));
    if (sizes.text[0]) {
        kf_paragraph(out, markdown, "%s, with a pool of %s puzzles.", sizes.text, pool.text);
    } else {
        kf_paragraph(out, markdown, "Your puzzles: %s.", pool.text);
    }
    kf_paragraph(out, markdown, "CPU: %s. Compiler: %s %s. Commit: %s. Date: %s.",
                 kf_string_at(result, "cpu"), kf_string_at(result, "compiler"),
                 kf_string_at(result, "flags"), kf_string_at(result, "commit"),
                 kf_string_at(result, "date"));
    print_times(&s);
    print_speed_ups(&s);
    print_over_floor(&s);
    print_processes(&s);
    print_builds(&s);
}

void kf_print_headline(FILE *out, const json_t *result) {
    sheet s = sheet_of(out, result, true);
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
