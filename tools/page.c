#include "page.h"

#include "files.h"
#include "json.h"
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

static const json_t *mean_of(const json_t *run, const char *name) {
    const json_t *rows = json_object_get(run, "implementations");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (strcmp(kf_string_at(json_array_get(rows, i), "name"), name) == 0) {
            return json_object_get(json_array_get(rows, i), "geomean");
        }
    }
    return NULL;
}

static const char *name_at(const json_t *run, size_t index) {
    return kf_string_at(json_array_get(json_object_get(run, "implementations"), index), "name");
}

static void write_chart_data(const char *data, const json_t *bench, const json_t *sizes) {
    const json_t *rows = json_object_get(bench, "implementations");
    kf_draft bars = kf_draft_open(kf_format("%s/ladder.tsv", data).text);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        double mean = kf_number_at(json_object_get(row, "geomean"), "ns");
        double worst = kf_number_at(json_object_get(row, "worst"), "ns");
        if (strcmp(name_at(bench, i), "kf_opens") != 0) {
            fprintf(bars.stream, "%s\t%g\t%g\t%s\n", name_at(bench, i), mean,
                    worst > 0 ? worst : NAN, kf_duration(mean).text);
        }
    }
    kf_draft_commit(&bars);

    kf_draft lines = kf_draft_open(kf_format("%s/sizes.tsv", data).text);
    for (size_t run = 0; run <= json_array_size(sizes); run++) {
        const json_t *at_size = run ? json_array_get(sizes, run - 1) : NULL;
        fputs(run ? kf_format("%g", kf_number_at(at_size, "size")).text : "size", lines.stream);
        for (size_t i = 0; i < json_array_size(rows); i++) {
            const char *name = name_at(bench, i);
            if (strcmp(name, "kf_opens") != 0) {
                fprintf(lines.stream, "\t%s",
                        run ? kf_format("%g", kf_number_at(mean_of(at_size, name), "ns")).text
                            : name);
            }
        }
        fputc('\n', lines.stream);
    }
    kf_draft_commit(&lines);
}

static void print_growth(FILE *out, const json_t *bench, const json_t *sizes) {
    const json_t *runs[] = {json_array_get(sizes, 0), json_array_get(sizes, 7),
                            json_array_get(sizes, json_array_size(sizes) - 1)};
    kf_table table = {.alignment = "lrrrr"};
    kf_cell(&table, "implementation");
    for (int i = 0; i < 3; i++) {
        kf_cell(&table, "N = %g", kf_number_at(runs[i], "size"));
    }
    kf_cell(&table, "power of N between the last two");
    for (size_t row = 0; *name_at(bench, row); row++) {
        double times[3];
        kf_cell(&table, "%s", name_at(bench, row));
        for (int i = 0; i < 3; i++) {
            times[i] = kf_number_at(mean_of(runs[i], name_at(bench, row)), "ns");
            kf_cell(&table, "%s", kf_duration(times[i]).text);
        }
        kf_cell(&table, "%.1f",
                log(times[2] / times[1]) /
                    log(kf_number_at(runs[2], "size") / kf_number_at(runs[1], "size")));
    }
    kf_table_print(&table, out, true);
}

static void print_pools(FILE *out, const json_t *pools) {
    kf_table table = {.alignment = "rrrr"};
    kf_cells(&table, "pool|kf_opens|read_floor|over the floor");
    for (size_t i = 0; i < json_array_size(pools); i++) {
        const json_t *run = json_array_get(pools, i);
        kf_cell(&table, "%s", kf_commas((uint64_t)kf_number_at(run, "pool")).text);
        kf_cell(&table, "%s", kf_duration(kf_number_at(mean_of(run, "kf_opens"), "ns")).text);
        kf_cell(&table, "%s", kf_duration(kf_number_at(mean_of(run, "read_floor"), "ns")).text);
        kf_cell(&table, "%s", kf_times(kf_number_at(mean_of(run, "kf_opens"), "over_floor")).text);
    }
    kf_table_print(&table, out, true);
}

// Runs of one pair stand together.
static void print_calibration(FILE *out, const json_t *runs) {
    static const char *const verdicts[] = {"tie", "slower", "faster", "unsure"};
    kf_table table = {.alignment = "llrrrrr"};
    kf_cells(&table, "A|B|tie|slower|faster|unsure|B/A, least to most");
    for (size_t first = 0, end = 0; first < json_array_size(runs); first = end) {
        const json_t *pair = json_array_get(runs, first);
        int counts[4] = {0};
        double least = INFINITY;
        double most = 0;
        for (; strcmp(kf_string_at(json_array_get(runs, end), "b"), kf_string_at(pair, "b")) == 0 &&
               end < json_array_size(runs);
             end++) {
            const json_t *run = json_array_get(runs, end);
            least = fmin(least, kf_number_at(run, "ratio"));
            most = fmax(most, kf_number_at(run, "ratio"));
            for (int i = 0; i < 4; i++) {
                counts[i] += strcmp(kf_string_at(run, "verdict"), verdicts[i]) == 0;
            }
        }
        kf_cell(&table, "%s", kf_string_at(pair, "a"));
        kf_cell(&table, "%s", kf_string_at(pair, "b"));
        for (int i = 0; i < 4; i++) {
            kf_cell(&table, "%d", counts[i]);
        }
        kf_cell(&table, "%.3f to %.3f", least, most);
    }
    kf_table_print(&table, out, true);
}

static void print_exhausted(FILE *out, const json_t *runs) {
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
        fprintf(draft.stream, "%.*s%s%s, %s:\n\n", (int)(start - text), text, opening,
                kf_string_at(bench, "cpu"), kf_string_at(bench, "compiler"));
        kf_print_headline(draft.stream, bench, true);
        fputs(end, draft.stream);
        kf_draft_commit(&draft);
    }
    free(text);
}

void kf_write_page(const char *results, const char *data) {
    json_t *files[] = {
        load_lines(results, "bench.json", "keyfit-bench"),
        load_lines(results, "sizes.jsonl", "keyfit-bench"),
        load_lines(results, "pools.jsonl", "keyfit-bench"),
        load_lines(results, "calibration.jsonl", "keyfit-compare"),
        load_lines(results, "exhaust.jsonl", "keyfit-exhaust"),
    };
    const json_t *bench = json_array_get(files[0], 0);
    write_chart_data(data, bench, files[1]);
    refresh_readme(kf_format("%s/../README.md", results).text, bench);

    kf_draft page = kf_draft_open(kf_format("%s/README.md", results).text);
    FILE *out = page.stream;
    fprintf(out,
            "# Results\n\nWritten by `just page` from the data in this folder. See also the "
            "[method](../docs/method.md), the [ladder of ideas](../docs/ladder.md), the fuzzer's "
            "[scorecard](scorecard.md) and its [coverage](coverage.md).\n\n"
            "## Timings\n\n![Time per puzzle, on a log scale](ladder.svg)\n\n"
            "`just results`, %s. ",
            kf_string_at(bench, "date"));
    kf_print_bench(out, bench, true);
    fputs("\n## Time against size\n\n![Time per puzzle from 3×3 to 20×20](sizes.svg)\n\n"
          "The geometric mean of the six families, with M = N. The [ladder](../docs/ladder.md) "
          "gives the growth that each idea should show.\n\n",
          out);
    print_growth(out, bench, files[1]);
    fputs("\n## Other pool sizes\n\n", out);
    print_pools(out, files[2]);
    fputs(
        "\n## The benchmark, measured\n\n`just calibrate`: the verdicts of `compare` on a copy of "
        "A, and on a copy that does every tenth puzzle twice.\n\n",
        out);
    print_calibration(out, files[3]);
    fputs("\n## Every pair of a size\n\n`just exhaust M N --against ORACLE --json`.\n\n", out);
    print_exhausted(out, files[4]);
    kf_draft_commit(&page);
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        json_decref(files[i]);
    }
}
