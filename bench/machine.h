#ifndef KF_MACHINE_H
#define KF_MACHINE_H

#include "build.h"

#include <jansson.h>

// The start of a result: its format and version, and the date, CPU, compiler, flags and commit.
json_t *kf_result_header(const char *format, const kf_builds *built);

#endif
