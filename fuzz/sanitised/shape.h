#ifndef KF_SHAPE_H
#define KF_SHAPE_H

#include "search/sketch.h"

// Tells libFuzzer what kind of puzzle this is, so that it keeps one of each kind. Branch-free code
// covers the same lines whatever it is given.
void kf_report_shape(const kf_sketch *sketch, bool opens);

#endif
