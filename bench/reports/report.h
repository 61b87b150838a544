// A folder with pages and charts: for `--report`, and as a part of results/.
#ifndef KF_REPORT_H
#define KF_REPORT_H

#include "base/files.h"

#include <jansson.h>
#include <stdbool.h>

// What bench or compare is to print, if not text, and where it is to write a report.
typedef struct {
    bool json, markdown, csv;
    const char *report; // a folder, or NULL
} kf_output;

// Each prints a section of a Markdown page that is among `files`, and adds its chart to them.
// `runs` differ only in size, and the smallest comes first.
void kf_report_timings(FILE *page, kf_drafts *files, const json_t *result);
void kf_report_sizes(FILE *page, kf_drafts *files, const json_t *runs);

// Ends a section of such a page by saying on which CPU its runs were made, and how quietly.
void kf_report_machine(FILE *page, const json_t *runs);

// Dies if a report cannot be written there, or would replace files that are not a report's. Call it
// before the time is spent. `command` is "bench" or "compare".
void kf_claim_report_folder(const char *folder, const char *command);

// Writes the pages, their charts and their data: all or none. `runs` has the timings of each size,
// in any order.
void kf_write_report(const char *folder, const char *command, const json_t *runs);

#endif
