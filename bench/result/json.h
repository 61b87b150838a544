// A result as JSON. docs/commands.md lists the fields.
#ifndef KF_RESULT_JSON_H
#define KF_RESULT_JSON_H

#include "bench/result/result.h"

// Its words for each kf_speed_verdict, kf_row_kind and kf_reason_to_stop. The lists end with NULL.
extern const char *const kf_verdict_names[], *const kf_kind_names[], *const kf_stop_names[];

// One line under bench; in a comparison, one for each build after A.
void kf_print_json(FILE *out, const kf_result *result);

#endif
