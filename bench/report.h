// A page with charts, from results of bench: for `bench --report`, and as a part of results/.
#ifndef KF_REPORT_H
#define KF_REPORT_H

#include <jansson.h>

// Each prints a section of a page that lies in `folder`, and draws its chart there. `runs` differ
// only in size, and the smallest comes first.
void kf_report_timings(FILE *page, const char *folder, const json_t *result);
void kf_report_sizes(FILE *page, const char *folder, const json_t *runs);

// Dies if a report cannot be written there, or would replace files that are not a report's. Call it
// before the time is spent.
void kf_claim_report_folder(const char *folder);

// Writes the page, its charts and its data. `runs` has a result for each size, in any order.
void kf_write_report(const char *folder, const json_t *runs);

#endif
