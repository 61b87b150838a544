// What any right answer obeys. The reference is held to these, since nothing else checks it.
#ifndef KF_LAWS_H
#define KF_LAWS_H

#include "search/sketch.h"

enum { KF_SYMMETRIES = 4 };

// The law that `opens`, the oracle's answer to the sketch, breaks; or NULL. A planted puzzle must
// always open. The oracle is also asked about its image under that one of the KF_SYMMETRIES.
const char *kf_broken_law(kf_check_fn *oracle, const kf_sketch *sketch, bool opens, int symmetry);

#endif
