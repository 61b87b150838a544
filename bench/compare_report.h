#ifndef KF_COMPARE_REPORT_H
#define KF_COMPARE_REPORT_H

#include <jansson.h>
#include <stdbool.h>

// `results` is the lines of `compare --json` for one size: one for each build after A.
void kf_print_comparison(FILE *out, const json_t *results, bool markdown);

#endif
