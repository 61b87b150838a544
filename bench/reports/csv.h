#ifndef KF_CSV_H
#define KF_CSV_H

#include <jansson.h>

// A header, then a row for each size, build and family. `runs` has the timings of each size.
void kf_print_csv(FILE *out, const json_t *runs);

#endif
