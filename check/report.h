// The result of a check as text, on standard output.
#ifndef KF_CHECK_REPORT_H
#define KF_CHECK_REPORT_H

#include "base/table.h"
#include "check/result.h"

void kf_check_print(const kf_solution *solution, const kf_check_result *result);

// The table that sums up several solutions: its header, and a row.
kf_table kf_check_table(void);
void kf_check_row(kf_table *table, const kf_solution *solution, const kf_check_result *result);

#endif
