// What compare prints for one size, and the parts of it that its page shares. `run` comes from
// kf_timings_of_comparison.
#ifndef KF_COMPARE_REPORT_H
#define KF_COMPARE_REPORT_H

#include "base/document.h"

#include <jansson.h>

void kf_print_comparison(kf_document document, const json_t *run);

void kf_print_compare_verdicts(kf_document document, const json_t *run);
void kf_print_compare_ranking(kf_document document, const json_t *run);
void kf_print_compare_notes(kf_document document, const json_t *run);

#endif
