#include "cli/tools/page.h"

#include "base/files.h"
#include "base/json.h"
#include "base/table.h"
#include "bench/reports/html.h"
#include "bench/reports/report.h"
#include "bench/reports/tables.h"
#include "cli/tools/calibration.h"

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

// For a file that the results of an early release lack.
static json_t *load_if_there(const char *results, const char *name, const char *format) {
    return kf_exists(kf_format("%s/%s", results, name).text) ? load_lines(results, name, format)
                                                             : NULL;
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
    fputc('\n', out);
}

// Each run is `compare NAME NAME:gcc`.
static void print_compilers(FILE *out, const json_t *runs) {
    fputs("## gcc beside clang\n\n`compare NAME NAME:gcc`: the mean of the six families.\n\n", out);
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
    fputc('\n', out);
}

static void print_exhausted(FILE *out, const json_t *runs) {
    fputs("## Every pair of a size\n\n`just results exhaust`, which runs "
          "`exhaust M N --against ORACLE --json`.\n\n",
          out);
    kf_table table = {.alignment = "lrrlll"};
    kf_cells(&table, "M, N|pairs|open|oracle|agree on every pair|CPU");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        json_t *verdicts = json_object_get(run, "verdicts");
        kf_text agree = {0};
        for (void *at = json_object_iter(verdicts); at; at = json_object_iter_next(verdicts, at)) {
            const char *name = json_object_iter_key(at);
            if (strcmp(kf_string_at(verdicts, name), "agrees") == 0) {
                kf_add_to_list(&agree, name);
            }
        }
        kf_cell(&table, "%g, %g", kf_number_at(run, "m"), kf_number_at(run, "n"));
        kf_cell(&table, "%s", kf_commas((uint64_t)kf_number_at(run, "pairs")).text);
        kf_cell(&table, "%s", kf_commas((uint64_t)kf_number_at(run, "open")).text);
        kf_cell(&table, "%s", kf_string_at(run, "oracle"));
        kf_cell(&table, "%s", agree.text);
        kf_cell(&table, "%s", kf_string_at(run, "cpu"));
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
        kf_paragraph((kf_document){draft.stream, KF_MARKDOWN},
                     "%s, %s:", kf_string_at(bench, "cpu"), kf_string_at(bench, "compiler"));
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
    json_t *compilers = load_if_there(results, "compilers.jsonl", "keyfit-compare");
    json_t *witnessed = load_if_there(results, "hyperfine.jsonl", "keyfit-bench");
    if (json_array_size(bench) != 1) {
        kf_die("%s/bench.json holds %zu results; expected one", results, json_array_size(bench));
    }

    kf_drafts pages = {.folder = results};
    FILE *page = kf_drafts_add(&pages, "README.md");
    fputs("# Results\n\nWritten by `just page` from the data in this folder, which `just results` "
          "measures. [index.html](index.html) shows the timings with more charts. See also the "
          "[method](../docs/method.md), the "
          "[ladder of ideas](../docs/ladder.md), the fuzzer's [scorecard](scorecard.md) and its "
          "[coverage](coverage.md).\n\n",
          page);
    kf_report_timings(page, &pages, json_array_get(bench, 0));
    kf_report_sizes(page, &pages, sizes);
    print_pools(page, pools);
    kf_report_machine(page, pools);
    if (compilers) {
        print_compilers(page, compilers);
        kf_report_machine(page, compilers);
    }
    kf_print_calibration(page, calibration);
    if (witnessed) {
        kf_print_hyperfine_check(page, witnessed);
    }
    fputc('\n', page);
    kf_report_machine(page, calibration);
    print_exhausted(page, exhausted);
    kf_print_html(kf_drafts_add(&pages, "index.html"), json_array_get(bench, 0), sizes);
    kf_drafts_commit(&pages);
    refresh_readme(kf_format("%s/../README.md", results).text, json_array_get(bench, 0));
    json_t *files[] = {bench, sizes, pools, calibration, exhausted, compilers, witnessed};
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        json_decref(files[i]);
    }
}
