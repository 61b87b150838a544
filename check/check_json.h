// The result of a check as a line of JSON, on standard output. docs/check.md lists the fields.
#ifndef KF_SOLUTIONS_CHECK_JSON
#define KF_SOLUTIONS_CHECK_JSON

#include "check/result.h"

void kf_check_print_json(const kf_solution *solution, const kf_check_result *result);

#endif
