// A folder with pages and charts: for `--report`, and as a part of results/.
#ifndef KF_REPORT_H
#define KF_REPORT_H

#include "base/files.h"
#include "bench/result/result.h"

// Prints sections of a Markdown page that is among `files`, and adds index.html and the charts to
// them. `sizes` has a result for each size, the smallest first.
void kf_report_timings(FILE *page, kf_drafts *files, const kf_result *result,
                       const GPtrArray *sizes);

// Dies if a report cannot be written there, or would replace files that are not a report's. Call it
// before the time is spent. `command` is "bench" or "compare".
void kf_claim_report_folder(const char *folder, const char *command);

// Writes the pages, their charts and their data: all or none. It sorts the results by size.
void kf_write_report(const char *folder, GPtrArray *results);

#endif
