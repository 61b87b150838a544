// Hints on the failures that no model accounts for. A trait is named if all of those failures have
// it, and they are too many for that to be chance. Each way of failing is studied by itself, so
// that one fault does not spoil the evidence of another.
#ifndef KF_CHECK_TRAITS_H
#define KF_CHECK_TRAITS_H

#include "check/hints/evidence.h"

// Call kf_claim_slips first.
void kf_claim_traits(kf_evidence *evidence);

#endif
