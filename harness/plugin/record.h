// What every JSON result records of where it came from.
#ifndef KF_RECORD_H
#define KF_RECORD_H

#include "plugin/build.h"

#include <jansson.h>

// Its format and version, the date, the CPU, and keyfit's own commit.
json_t *kf_new_result(const char *format);

// A build's word, label, compiler, flags and commit.
json_t *kf_record_of(const kf_build *build);

json_t *kf_json_text(const char *text);

// To standard output. With 0 `digits`, numbers keep all of theirs.
void kf_print_json_line(const json_t *result, int digits);

#endif
