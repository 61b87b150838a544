// Hints from the model that comes closest to the solution. Each of its slips is named only if the
// solution sides with it on nearly every puzzle that the slip decides.
#ifndef KF_SOLUTIONS_HINTS_SLIPS
#define KF_SOLUTIONS_HINTS_SLIPS

#include "check/hints/evidence.h"

void kf_claim_slips(kf_evidence *evidence);

#endif
