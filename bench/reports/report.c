#include "bench/reports/report.h"

#include "base/array.h"
#include "base/files.h"
#include "bench/reports/charts.h"
#include "bench/reports/html.h"
#include "bench/reports/output.h"
#include "bench/reports/tables.h"
#include "bench/result/json.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define OPENING "# Timings\n\nWritten by `keyfit "

enum { MOST_FILES = 5 };

// A file that is written in memory first. A list of them ends with one that has no name.
typedef struct {
    const char *name;
    FILE *stream;
    char *text;
    size_t length;
} draft;

static FILE *add_draft(draft *drafts, const char *name) {
    while (drafts->name) {
        drafts++;
    }
    drafts->name = name;
    drafts->stream = open_memstream(&drafts->text, &drafts->length);
    return drafts->stream;
}

static _Noreturn void abandon(const char *hidden, const char *folder, const char *name,
                              const char *cause) {
    kf_remove_tree(hidden);
    kf_die("cannot write %s/%s: %s", folder, name, cause);
}

// They are written to a hidden folder, and moved out of it only once all are whole.
static void publish(draft *drafts, const char *folder) {
    g_autofree char *hidden = g_strdup_printf("%s/.draft-%d", folder, (int)getpid());
    for (draft *file = drafts; file->name; file++) {
        fclose(file->stream);
        g_autofree char *text = file->text;
        g_autofree char *path = g_build_filename(hidden, file->name, NULL);
        GError *error = NULL;
        if (!kf_write_file(path, text, file->length, &error)) {
            abandon(hidden, folder, file->name, kf_cause(error));
        }
    }
    for (const draft *file = drafts; file->name; file++) {
        g_autofree char *from = g_build_filename(hidden, file->name, NULL);
        g_autofree char *to = g_build_filename(folder, file->name, NULL);
        if (rename(from, to) != 0) {
            abandon(hidden, folder, file->name, g_strerror(errno));
        }
    }
    kf_remove_tree(hidden);
}

static kf_canvas add_chart(draft *drafts, const char *name) {
    return (kf_canvas){
        .out = add_draft(drafts, name), .width = KF_WIDE_CHART, .stands_alone = true};
}

void kf_write_pages(const char *folder, const kf_pages *pages) {
    draft drafts[MOST_FILES + 1] = {0};
    kf_document readme = {add_draft(drafts, "README.md"), KF_MARKDOWN};
    kf_print_html(add_draft(drafts, "index.html"), pages->shown, pages->sizes);
    kf_draw_ladder(add_chart(drafts, "ladder.svg"), pages->shown);
    fputs(pages->opening, readme.out);
    fputs("## Time per puzzle\n\n![Time per puzzle, on a log scale](ladder.svg)\n\n", readme.out);
    kf_print_text(readme, pages->shown, true);
    if (pages->sizes->len > 1) {
        kf_draw_sizes(add_chart(drafts, "sizes.svg"), pages->sizes);
        fputs("## Time against size\n\n![Overall time per puzzle against size](sizes.svg)\n\n",
              readme.out);
        kf_print_growth(readme, pages->sizes);
    }
    fputs(pages->ending, readme.out);
    if (pages->data) {
        FILE *data = add_draft(drafts, pages->data);
        for (guint i = 0; i < pages->sizes->len; i++) {
            kf_print_json(data, pages->sizes->pdata[i]);
        }
    }
    publish(drafts, folder);
}

// A report's two pages say that they are one, and its README links to the rest of its files.
static bool is_of_a_report(const char *folder, const char *name) {
    bool is_html = g_str_equal(name, "index.html");
    g_autofree char *path = g_build_filename(folder, is_html ? name : "README.md", NULL);
    g_autofree char *link = g_strdup_printf("](%s)", name);
    g_autofree char *page = NULL;
    return g_file_get_contents(path, &page, NULL, NULL) &&
           g_str_has_prefix(page, is_html ? KF_HTML_OPENING : OPENING) &&
           (is_html || g_str_equal(name, "README.md") || strstr(page, link));
}

void kf_claim_report_folder(const char *folder, const char *command) {
    if (!kf_can_write_in(folder)) {
        kf_die("--report cannot write in \"%s\": %s", folder, strerror(errno));
    }
    g_autofree char *data = g_strconcat(command, ".json", NULL);
    const char *names[] = {"README.md", "index.html", data, "ladder.svg", "sizes.svg"};
    for (int i = 0; i < KF_COUNT(names); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s", folder, names[i]);
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !is_of_a_report(folder, names[i])) {
            kf_die("--report would replace %s, which it did not write; expected a new folder, or "
                   "that of an earlier report",
                   path);
        }
    }
}

// The files of an earlier report that the new one lacks go only once that is in place.
static void replace_report(const char *folder, const kf_pages *pages) {
    static const char *const optional[] = {"bench.json", "compare.json", "sizes.svg"};
    bool was_ours[KF_COUNT(optional)];
    for (int i = 0; i < KF_COUNT(optional); i++) {
        was_ours[i] = is_of_a_report(folder, optional[i]);
    }
    kf_write_pages(folder, pages);
    for (int i = 0; i < KF_COUNT(optional); i++) {
        if (was_ours[i] && !is_of_a_report(folder, optional[i])) {
            g_autofree char *path = g_build_filename(folder, optional[i], NULL);
            unlink(path);
        }
    }
}

static int by_size(const void *a, const void *b) {
    return ((const kf_result *)a)->size - ((const kf_result *)b)->size;
}

void kf_write_report(const char *folder, GPtrArray *results) {
    g_ptr_array_sort_values(results, by_size);
    const kf_result *largest = results->pdata[results->len - 1];
    const char *command = largest->is_comparison ? "compare" : "bench";
    kf_claim_report_folder(folder, command); // a file may have come while the builds were timed
    g_autofree char *data = g_strconcat(command, ".json", NULL);
    g_autofree char *opening = g_strdup_printf(
        OPENING "%s --report`, from [%s](%s). [index.html](index.html) shows more.\n\n", command,
        data, data);
    kf_pages pages = {
        .shown = largest, .sizes = results, .opening = opening, .ending = "", .data = data};
    replace_report(folder, &pages);
    kf_note("the report is %s/index.html, and in Markdown %s/README.md", folder, folder);
}
