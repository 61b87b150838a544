// The full tables of `bench --full`, `--markdown` and results/.
#ifndef KF_TABLES_H
#define KF_TABLES_H

#include "base/document.h"
#include "bench/reports/timings.h"

void kf_print_all_tables(kf_document document, const json_t *result);

// Each build's mean at a few of the sizes, and how fast it grows. The smallest run comes first.
void kf_print_growth(kf_document document, const json_t *runs);

// For the README: a row for each implementation, with its means, its worst, and their ratios.
void kf_print_headline(FILE *out, const json_t *result);

#endif
