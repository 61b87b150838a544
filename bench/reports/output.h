// What bench or compare prints.
#ifndef KF_OUTPUT_H
#define KF_OUTPUT_H

#include "bench/result/result.h"

typedef struct {
    bool json, markdown, csv; // with none, text
    bool full;                // every table of bench
    const char *report;       // a folder for kf_write_report, or NULL
} kf_output;

// That of one size.
void kf_print_result(const kf_output *output, const kf_result *result, bool is_first);

#endif
