// The tables of results/ that measure the benchmark itself.
#ifndef KF_CALIBRATION_H
#define KF_CALIBRATION_H

#include "base/document.h"

#include <glib.h>

// From the comparisons that `calibrate` stored.
void kf_print_calibration(kf_document page, const GPtrArray *runs);

// From a result of `bench` for each family.
void kf_print_hyperfine_check(kf_document page, const GPtrArray *results);

#endif
