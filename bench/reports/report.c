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

void kf_report_timings(FILE *page, kf_drafts *files, const json_t *result) {
    kf_draw_ladder((kf_canvas){kf_drafts_add(files, "ladder.svg"), KF_WIDE_CHART, true}, result);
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
        kf_append(&text, " %zu of these %zu runs have a figure that is marked as disturbed.",
                  disturbed, json_array_size(runs));
    }
    kf_paragraph((kf_document){page, KF_MARKDOWN}, "%s", text.text);
}

void kf_report_sizes(FILE *page, kf_drafts *files, const json_t *runs) {
    if (json_array_size(runs) < 2) {
        return;
    }
    kf_draw_sizes((kf_canvas){kf_drafts_add(files, "sizes.svg"), KF_WIDE_CHART, true}, runs);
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

// The files of an earlier report that the new one lacks go only once that is in place.
static void replace_report(kf_drafts *files) {
    static const char *const optional[] = {"bench.json", "compare.json", "sizes.svg"};
    bool was_ours[KF_COUNT(optional)];
    for (int i = 0; i < KF_COUNT(optional); i++) {
        was_ours[i] = is_of_a_report(files->folder, optional[i]);
    }
    kf_drafts_commit(files);
    for (int i = 0; i < KF_COUNT(optional); i++) {
        if (was_ours[i] && !is_of_a_report(files->folder, optional[i])) {
            unlink(kf_format("%s/%s", files->folder, optional[i]).text);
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
static void put_data(FILE *out, const json_t *runs) {
    size_t index;
    const json_t *run;
    json_array_foreach(runs, index, run) {
        const json_t *comparison = json_object_get(run, "comparison");
        if (!comparison) {
            put_line(out, run, 5);
        }
        for (size_t i = 0; i < json_array_size(comparison); i++) {
            put_line(out, json_array_get(comparison, i), 6);
        }
    }
}

void kf_write_report(const char *folder, const char *command, const json_t *runs) {
    kf_claim_report_folder(folder, command); // a file may have come while the builds were timed
    json_t *by_size = sorted_by_size(runs);
    const json_t *largest = json_array_get(by_size, json_array_size(by_size) - 1);
    kf_drafts files = {.folder = folder};
    FILE *page = kf_drafts_add(&files, "README.md");
    fprintf(page,
            OPENING
            "%s --report`, from [%s.json](%s.json). [index.html](index.html) shows more.\n\n",
            command, command, command);
    kf_report_timings(page, &files, largest);
    kf_report_sizes(page, &files, by_size);
    kf_print_html(kf_drafts_add(&files, "index.html"), largest, by_size);
    put_data(kf_drafts_add(&files, kf_format("%s.json", command).text), by_size);
    replace_report(&files);
    kf_note("the report is %s/index.html, and in Markdown %s/README.md", folder, folder);
    json_decref(by_size);
}
