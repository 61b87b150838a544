// The tables of results/ that measure the benchmark itself.
#ifndef KF_CALIBRATION_H
#define KF_CALIBRATION_H

#include <jansson.h>

// `runs` is the lines that `calibrate` wrote.
void kf_print_calibration(FILE *out, const json_t *runs);

// From a result of `bench` for each family.
void kf_print_hyperfine_check(FILE *out, const json_t *results);

#endif
