// The result of a check as a line of JSON, on standard output. docs/check.md lists the fields.
#ifndef KF_CHECK_JSON_H
#define KF_CHECK_JSON_H

#include "check/result.h"

void kf_check_print_json(const kf_solution *solution, const kf_check_result *result);

#endif
