// A result for a spreadsheet. docs/commands.md lists the columns.
#ifndef KF_CSV_H
#define KF_CSV_H

#include "bench/result/result.h"

// A row for each build and family.
void kf_print_csv(FILE *out, const kf_result *result, bool with_header);

// What the text says and the rows cannot: its opening, warnings, marks and verdict.
void kf_print_beside_csv(FILE *out, const kf_result *result);

#endif
