// The result of a check, on standard output.
#ifndef KF_CHECK_REPORT_H
#define KF_CHECK_REPORT_H

#include "check.h"
#include "table.h"

void kf_check_print(const kf_solution *solution, const kf_check_result *result);
void kf_check_print_json(const kf_solution *solution, const kf_check_result *result);

// The table that sums up several files: its header, and a row.
kf_table kf_check_table(void);
void kf_check_row(kf_table *table, const kf_solution *solution, const kf_check_result *result);

// The exit status of a command whose status so far is `status`.
int kf_check_status(int status, const kf_check_result *result, bool strict);

#endif
