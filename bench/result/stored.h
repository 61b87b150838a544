// Reading the results that any release has stored. Nothing else knows how those differ.
#ifndef KF_STORED_RESULT_H
#define KF_STORED_RESULT_H

#include "bench/result/result.h"

#include <jansson.h>

// The objects in a file, as an array to be released; none if there is no such file. It dies unless
// each is version 1 of that format.
json_t *kf_read_records(const char *path, const char *format);

// The same for "keyfit-bench" or "keyfit-compare", as an array of kf_result.
GPtrArray *kf_read_results(const char *path, const char *format);

#endif
