// Hints from the model that comes closest to the solution. Each of its slips is named only if the
// solution sides with it on nearly every puzzle that the slip decides.
#ifndef KF_CHECK_SLIPS_H
#define KF_CHECK_SLIPS_H

#include "check/hints/evidence.h"

void kf_claim_slips(kf_evidence *evidence);

#endif
