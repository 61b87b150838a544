// What bench or compare prints.
#ifndef KF_OUTPUT_H
#define KF_OUTPUT_H

#include "base/document.h"
#include "bench/result/result.h"

typedef struct {
    bool json, markdown, csv; // with none, text
    bool full;                // every table of bench
    const char *report;       // a folder for kf_write_report, or NULL
} kf_output;

// That of one size.
void kf_print_result(const kf_output *output, const kf_result *result, bool is_first);

// For a terminal, or as Markdown. With `full`, bench has every table, however wide. In Markdown it
// always has.
void kf_print_text(kf_document document, const kf_result *result, bool full);

#endif
