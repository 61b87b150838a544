#include "bench/reports/report.h"

#include "base/array.h"
#include "base/files.h"
#include "base/json.h"
#include "bench/reports/charts.h"
#include "bench/reports/compare_report.h"
#include "bench/reports/html.h"
#include "bench/reports/provenance.h"
#include "bench/reports/tables.h"
#include "bench/reports/timings.h"
#include "keyfit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OPENING "# Timings\n\nWritten by `keyfit "

static void write_chart(const char *folder, const char *name,
                        void (*draw)(kf_canvas, const json_t *), const json_t *data) {
    kf_draft draft = kf_draft_open(kf_format("%s/%s", folder, name).text);
    draw((kf_canvas){draft.stream, KF_WIDE_CHART, true}, data);
    kf_draft_commit(&draft);
}

void kf_report_timings(FILE *page, const char *folder, const json_t *result) {
    write_chart(folder, "ladder.svg", kf_draw_ladder, result);
    fputs("## Time per puzzle\n\n![Time per puzzle, on a log scale](ladder.svg)\n\n", page);
    if (kf_is_comparison(result)) {
        kf_print_comparison((kf_document){page, KF_MARKDOWN}, result);
    } else {
        kf_print_all_tables((kf_document){page, KF_MARKDOWN}, result);
    }
}

void kf_report_machine(FILE *page, const json_t *runs) {
    const json_t *first = json_array_get(runs, 0);
    if (!json_object_get(first, "cpu")) { // the first release's comparisons do not record it
        return;
    }
    kf_text text = kf_format("CPU: %.200s. Date: %.20s.", kf_string_at(first, "cpu"),
                             kf_string_at(first, "date"));
    size_t disturbed = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        disturbed += kf_was_disturbed(json_array_get(runs, i));
    }
    if (disturbed) {
        kf_append(&text,
                  " Other work disturbed %zu of these %zu runs, whose times may be too high.",
                  disturbed, json_array_size(runs));
    }
    kf_paragraph((kf_document){page, KF_MARKDOWN}, "%s", text.text);
}

void kf_report_sizes(FILE *page, const char *folder, const json_t *runs) {
    if (json_array_size(runs) < 2) {
        return;
    }
    write_chart(folder, "sizes.svg", kf_draw_sizes, runs);
    fputs("## Time against size\n\n![Mean time per puzzle against size](sizes.svg)\n\n"
          "The geometric mean of the families, with the sizes timed in turn. At small N nearly all "
          "`sparse` locks have no holes, which any check sees at once, and a family has so few "
          "puzzles that they repeat.\n\n",
          page);
    kf_print_growth((kf_document){page, KF_MARKDOWN}, runs);
    kf_report_machine(page, runs);
}

static bool file_starts_with(const char *folder, const char *name, const char *start) {
    char *text = kf_read_file(kf_format("%s/%s", folder, name).text, NULL);
    bool starts = text && kf_starts_with(text, start);
    free(text);
    return starts;
}

// A report's two pages say that they are one, and its README links to the rest of its files.
static bool is_of_a_report(const char *folder, const char *name) {
    if (strcmp(name, "index.html") == 0) {
        return file_starts_with(folder, name, KF_HTML_OPENING);
    }
    char *page = kf_read_file(kf_format("%s/README.md", folder).text, NULL);
    bool is_ours = page && kf_starts_with(page, OPENING) &&
                   (strcmp(name, "README.md") == 0 || strstr(page, kf_format("](%s)", name).text));
    free(page);
    return is_ours;
}

void kf_claim_report_folder(const char *folder, const char *command) {
    if (!kf_can_write_in(folder)) {
        kf_die("--report cannot write in \"%s\": %s", folder, strerror(errno));
    }
    kf_text data = kf_format("%s.json", command);
    const char *names[] = {"README.md", "index.html", data.text, "ladder.svg", "sizes.svg"};
    for (int i = 0; i < KF_COUNT(names); i++) {
        kf_text path = kf_format("%s/%s", folder, names[i]);
        if (kf_exists(path.text) && !is_of_a_report(folder, names[i])) {
            kf_die("--report would replace %s, which it did not write; expected a new folder, or "
                   "that of an earlier report",
                   path.text);
        }
    }
}

// These are the files that the new report may lack.
static void remove_earlier_files(const char *folder) {
    static const char *const names[] = {"bench.json", "compare.json", "sizes.svg"};
    for (int i = 0; i < KF_COUNT(names); i++) {
        if (is_of_a_report(folder, names[i])) {
            unlink(kf_format("%s/%s", folder, names[i]).text);
        }
    }
}

static json_t *sorted_by_size(const json_t *runs) {
    json_t *sorted = json_array();
    for (int size = 0; size <= KF_MAX_SIZE; size++) {
        size_t index;
        json_t *run;
        json_array_foreach(runs, index, run) {
            if (kf_number_at(run, "size") == size) {
                json_array_append(sorted, run);
            }
        }
    }
    return sorted;
}

static void put_line(FILE *out, const json_t *result, int digits) {
    json_dumpf(result, out, (size_t)JSON_REAL_PRECISION(digits));
    fputc('\n', out);
}

// The lines that --json prints.
static void write_data(const char *path, const json_t *runs) {
    kf_draft data = kf_draft_open(path);
    size_t index;
    const json_t *run;
    json_array_foreach(runs, index, run) {
        const json_t *comparison = json_object_get(run, "comparison");
        if (!comparison) {
            put_line(data.stream, run, 5);
        }
        for (size_t i = 0; i < json_array_size(comparison); i++) {
            put_line(data.stream, json_array_get(comparison, i), 6);
        }
    }
    kf_draft_commit(&data);
}

void kf_write_report(const char *folder, const char *command, const json_t *runs) {
    kf_claim_report_folder(folder, command); // a file may have come while the builds were timed
    remove_earlier_files(folder);
    json_t *by_size = sorted_by_size(runs);
    const json_t *largest = json_array_get(by_size, json_array_size(by_size) - 1);
    write_data(kf_format("%s/%s.json", folder, command).text, by_size);

    kf_draft page = kf_draft_open(kf_format("%s/README.md", folder).text);
    fprintf(page.stream,
            OPENING
            "%s --report`, from [%s.json](%s.json). [index.html](index.html) shows more.\n\n",
            command, command, command);
    kf_report_timings(page.stream, folder, largest);
    kf_report_sizes(page.stream, folder, by_size);
    kf_draft_commit(&page);
    kf_write_html(folder, largest, by_size);
    kf_note("the report is %s/index.html, and in Markdown %s", folder, page.path.text);
    json_decref(by_size);
}
