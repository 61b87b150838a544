#include "bench/reports/report.h"

#include "base/array.h"
#include "bench/reports/charts.h"
#include "bench/reports/growth.h"
#include "bench/reports/html.h"
#include "bench/reports/text.h"
#include "bench/result/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OPENING "# Timings\n\nWritten by `keyfit "

void kf_report_timings(FILE *page, kf_drafts *files, const kf_result *result,
                       const GPtrArray *sizes) {
    kf_document markdown = {page, KF_MARKDOWN};
    kf_print_html(kf_drafts_add(files, "index.html"), result, sizes);
    kf_draw_ladder((kf_canvas){kf_drafts_add(files, "ladder.svg"), KF_WIDE_CHART, true}, result);
    fputs("## Time per puzzle\n\n![Time per puzzle, on a log scale](ladder.svg)\n\n", page);
    kf_print_text(markdown, result, true);
    if (sizes->len > 1) {
        kf_draw_sizes((kf_canvas){kf_drafts_add(files, "sizes.svg"), KF_WIDE_CHART, true}, sizes);
        fputs("## Time against size\n\n![Overall time per puzzle against size](sizes.svg)\n\n",
              page);
        kf_print_growth(markdown, sizes);
    }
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

static int by_size(const void *a, const void *b) {
    return (*(const kf_result *const *)a)->size - (*(const kf_result *const *)b)->size;
}

void kf_write_report(const char *folder, GPtrArray *results) {
    g_ptr_array_sort(results, by_size);
    const kf_result *largest = results->pdata[results->len - 1];
    const char *command = largest->is_comparison ? "compare" : "bench";
    kf_claim_report_folder(folder, command); // a file may have come while the builds were timed
    kf_drafts files = {.folder = folder};
    FILE *page = kf_drafts_add(&files, "README.md");
    fprintf(page,
            OPENING
            "%s --report`, from [%s.json](%s.json). [index.html](index.html) shows more.\n\n",
            command, command, command);
    kf_report_timings(page, &files, largest, results);
    FILE *data = kf_drafts_add(&files, kf_format("%s.json", command).text);
    for (guint i = 0; i < results->len; i++) {
        kf_print_json(data, results->pdata[i]);
    }
    replace_report(&files);
    kf_note("the report is %s/index.html, and in Markdown %s/README.md", folder, folder);
}
