// The result of a check, on standard output.
#ifndef KF_CHECK_REPORT_H
#define KF_CHECK_REPORT_H

#include "check.h"
#include "table.h"

void kf_check_print(const kf_solution *solution, const kf_check_result *result);
void kf_check_print_json(const kf_solution *solution, const kf_check_result *result);

// The table that sums up several solutions: its header, and a row.
kf_table kf_check_table(void);
void kf_check_row(kf_table *table, const kf_solution *solution, const kf_check_result *result);

// The exit status of a command whose status so far is `status`.
int kf_check_status(int status, const kf_check_result *result, bool strict);

// The file's name, and which of its solutions this is.
kf_text kf_solution_label(const kf_solution *solution);

// What the text and the JSON share. There are at most KF_MOST_NOTES notes.
enum { KF_MOST_NOTES = 3 };
int kf_note_names(const kf_check_result *result, const char **names);
const char *kf_verdict_name(kf_check_verdict verdict);
kf_text kf_reply_text(const kf_solution *solution, const kf_reply *reply);
kf_text kf_remarks(const kf_solution *solution, const kf_check_result *result);
int kf_slowest_size(const kf_check_result *result);

#endif
