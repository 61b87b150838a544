// A folder with pages and charts: for `--report`, and as a part of results/.
#ifndef KF_REPORT_H
#define KF_REPORT_H

#include "bench/result/result.h"

typedef struct {
    const kf_result *shown;       // in full
    const GPtrArray *sizes;       // a result for each, the smallest first
    const char *opening, *ending; // of README.md, around the timings
    const char *data;             // the name of a file for the JSON of `sizes`, or NULL
} kf_pages;

// Writes README.md, index.html, the charts and any data: all or none.
void kf_write_pages(const char *folder, const kf_pages *pages);

// Dies if a report cannot be written there, or would replace files that are not a report's. Call it
// before the time is spent. `command` is "bench" or "compare".
void kf_claim_report_folder(const char *folder, const char *command);

// The pages of `--report`, in place of any earlier ones. It sorts the results by size.
void kf_write_report(const char *folder, GPtrArray *results);

#endif
