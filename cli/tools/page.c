#include "page.h"

#include "files.h"
#include "json.h"
#include "report.h"
#include "statistics.h"
#include "table.h"
#include "tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// One object a line, each of the format named and of a version that we know.
static json_t *load_lines(const char *results, const char *name, const char *format) {
    kf_text path = kf_format("%s/%s", results, name);
    char *text = kf_read_file(path.text, NULL);
    if (!text) {
        kf_die("cannot read %s", path.text);
    }
    json_t *lines = json_array();
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        json_t *object = json_loads(line, 0, NULL);
        if (strcmp(kf_string_at(object, "format"), format) != 0 ||
            kf_number_at(object, "version") != 1) {
            kf_die("%s: record %zu is not version 1 of %s", path.text, json_array_size(lines) + 1,
                   format);
        }
        json_array_append_new(lines, object);
    }
    free(text);
    return lines;
}

static void print_pools(FILE *out, const json_t *pools) {
    fputs("## Other pool sizes\n\nThe pool is the number of puzzles held in memory at once, so it "
          "decides which cache they come from.\n\n",
          out);
    kf_table table = {.alignment = "rrrr"};
    kf_cells(&table, "pool|kf_opens|read_floor|over the floor");
    size_t index;
    const json_t *run;
    json_array_foreach(pools, index, run) {
        double opens = kf_row_time(kf_row_named(run, "kf_opens"), "geomean");
        double floor = kf_row_time(kf_row_named(run, "read_floor"), "geomean");
        kf_cell(&table, "%s", kf_commas((uint64_t)kf_number_at(run, "pool")).text);
        kf_cell(&table, "%s", kf_duration(opens).text);
        kf_cell(&table, "%s", kf_duration(floor).text);
        kf_cell(&table, "%s", kf_times(opens / floor).text);
    }
    kf_table_print(&table, out, true);
}

// Each run is `compare NAME NAME:gcc`.
static void print_compilers(FILE *out, const json_t *runs) {
    fputs("\n## gcc beside clang\n\n`compare NAME NAME:gcc`: the mean of the six families.\n\n",
          out);
    const json_t *first = json_array_get(runs, 0);
    kf_table table = {.alignment = "lrrrrl"};
    kf_cell(&table, "implementation");
    kf_cell(&table, "%s", kf_string_at(json_object_get(first, "a_build"), "compiler"));
    kf_cell(&table, "%s", kf_string_at(json_object_get(first, "b_build"), "compiler"));
    kf_cells(&table, "gcc over clang|95% interval|gcc is");
    size_t index;
    const json_t *run;
    json_array_foreach(runs, index, run) {
        kf_cell(&table, "%s", kf_string_at(run, "a"));
        kf_cell(&table, "%s", kf_duration(kf_number_at(run, "a_ns")).text);
        kf_cell(&table, "%s", kf_duration(kf_number_at(run, "b_ns")).text);
        kf_cell(&table, "%.2f", kf_number_at(run, "ratio"));
        kf_cell(&table, "%.2f to %.2f", kf_number_at(run, "low"), kf_number_at(run, "high"));
        kf_cell(&table, "%s%s", kf_string_at(run, "verdict"),
                json_is_true(json_object_get(run, "disturbed")) ? ", on a disturbed machine" : "");
    }
    kf_table_print(&table, out, true);
}

// The runs from `first` on that repeat the same comparison. To be released.
static json_t *repeats_from(const json_t *runs, size_t first) {
    static const char *const fields[] = {"a", "b", "beside"};
    json_t *repeats = json_array();
    for (size_t i = first; i < json_array_size(runs); i++) {
        for (size_t field = 0; field < sizeof fields / sizeof *fields; field++) {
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

static void add_calibration_row(kf_table *table, const json_t *runs) {
    static const char *const verdicts[] = {"tie", "slower", "faster", "unsure"};
    const json_t *first = json_array_get(runs, 0);
    double median = median_of(runs, "ratio");
    double least = INFINITY;
    double most = 0;
    int holding = 0;
    size_t index;
    const json_t *run;
    json_array_foreach(runs, index, run) {
        least = fmin(least, kf_number_at(run, "ratio"));
        most = fmax(most, kf_number_at(run, "ratio"));
        holding += kf_number_at(run, "low") <= median && median <= kf_number_at(run, "high");
    }
    kf_text tally = {0};
    for (size_t i = 0; i < sizeof verdicts / sizeof *verdicts; i++) {
        int count = 0;
        json_array_foreach(runs, index, run) {
            count += strcmp(kf_string_at(run, "verdict"), verdicts[i]) == 0;
        }
        if (count) {
            kf_append(&tally, "%s%d %s", tally.text[0] ? ", " : "", count, verdicts[i]);
        }
    }
    double seconds = median_of(runs, "seconds");
    kf_cell(table, "%s",
            *kf_string_at(first, "beside") ? kf_string_at(first, "beside") : "nothing");
    kf_cell(table, "%s", kf_string_at(first, "a"));
    kf_cell(table, "%s", kf_string_at(first, "b"));
    kf_cell(table, "%g%%", 100 * kf_number_at(first, "margin"));
    kf_cell(table, "%s", tally.text);
    kf_cell(table, "%d of %zu", holding, json_array_size(runs));
    kf_cell(table, "%.3f to %.3f", least, most);
    kf_cell(table, "±%.1f%%", 50 * (median_of(runs, "high") - median_of(runs, "low")) / median);
    kf_cell(table, "%s", seconds > 0 ? kf_format("%.1f s", seconds).text : "");
}

static void print_calibration(FILE *out, const json_t *runs) {
    fputs("\n## The benchmark, measured\n\n`just calibrate` runs one `compare` again and again. "
          "A copy should tie, a busier copy should be slower, and 19 intervals in 20 should hold "
          "the median of the runs. The last two columns are medians. The "
          "[method](../docs/method.md#calibrate) has the details.\n\n",
          out);
    kf_table table = {.alignment = "lllrlrrrr"};
    kf_cells(&table, "beside|A|B|margin|verdicts|hold the median|B/A, least to most|interval|"
                     "timing took");
    for (size_t first = 0; first < json_array_size(runs);) {
        json_t *repeats = repeats_from(runs, first);
        add_calibration_row(&table, repeats);
        first += json_array_size(repeats);
        json_decref(repeats);
    }
    kf_table_print(&table, out, true);
}

static void print_exhausted(FILE *out, const json_t *runs) {
    fputs("\n## Every pair of a size\n\n`just results exhaust`, which runs "
          "`exhaust M N --against ORACLE --json`.\n\n",
          out);
    kf_table table = {.alignment = "lrrll"};
    kf_cells(&table, "M, N|pairs|open|oracle|agree on every pair");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        json_t *verdicts = json_object_get(run, "verdicts");
        kf_text agree = {0};
        for (void *at = json_object_iter(verdicts); at; at = json_object_iter_next(verdicts, at)) {
            const char *name = json_object_iter_key(at);
            if (strcmp(kf_string_at(verdicts, name), "agrees") == 0) {
                kf_append(&agree, "%s%s", agree.text[0] ? ", " : "", name);
            }
        }
        kf_cell(&table, "%g, %g", kf_number_at(run, "m"), kf_number_at(run, "n"));
        kf_cell(&table, "%s", kf_commas((uint64_t)kf_number_at(run, "pairs")).text);
        kf_cell(&table, "%s", kf_commas((uint64_t)kf_number_at(run, "open")).text);
        kf_cell(&table, "%s", kf_string_at(run, "oracle"));
        kf_cell(&table, "%s", agree.text);
    }
    kf_table_print(&table, out, true);
}

static void refresh_readme(const char *path, const json_t *bench) {
    static const char opening[] = "<!-- headline: written by `just page` -->\n";
    char *text = kf_read_file(path, NULL);
    const char *start = text ? strstr(text, opening) : NULL;
    const char *end = start ? strstr(start, "<!-- end of headline -->") : NULL;
    if (end) {
        kf_draft draft = kf_draft_open(path);
        fprintf(draft.stream, "%.*s%s", (int)(start - text), text, opening);
        kf_paragraph(draft.stream, true, "%s, %s:", kf_string_at(bench, "cpu"),
                     kf_string_at(bench, "compiler"));
        kf_print_headline(draft.stream, bench);
        fputs(end, draft.stream);
        kf_draft_commit(&draft);
    }
    free(text);
}

void kf_write_page(const char *results) {
    json_t *bench = load_lines(results, "bench.json", "keyfit-bench");
    json_t *sizes = load_lines(results, "sizes.jsonl", "keyfit-bench");
    json_t *pools = load_lines(results, "pools.jsonl", "keyfit-bench");
    json_t *calibration = load_lines(results, "calibration.jsonl", "keyfit-compare");
    json_t *exhausted = load_lines(results, "exhaust.jsonl", "keyfit-exhaust");
    json_t *compilers = kf_exists(kf_format("%s/compilers.jsonl", results).text)
                            ? load_lines(results, "compilers.jsonl", "keyfit-compare")
                            : NULL;
    if (json_array_size(bench) != 1) {
        kf_die("%s/bench.json holds %zu results; expected one", results, json_array_size(bench));
    }
    refresh_readme(kf_format("%s/../README.md", results).text, json_array_get(bench, 0));

    kf_draft page = kf_draft_open(kf_format("%s/README.md", results).text);
    fputs("# Results\n\nWritten by `just page` from the data in this folder, which `just results` "
          "measures. See also the [method](../docs/method.md), the "
          "[ladder of ideas](../docs/ladder.md), the fuzzer's [scorecard](scorecard.md) and its "
          "[coverage](coverage.md).\n\n",
          page.stream);
    kf_report_timings(page.stream, results, json_array_get(bench, 0));
    kf_report_sizes(page.stream, results, sizes);
    print_pools(page.stream, pools);
    if (compilers) {
        print_compilers(page.stream, compilers);
    }
    print_calibration(page.stream, calibration);
    print_exhausted(page.stream, exhausted);
    kf_draft_commit(&page);
    json_t *files[] = {bench, sizes, pools, calibration, exhausted, compilers};
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        json_decref(files[i]);
    }
}
