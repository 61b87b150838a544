// The end of a run: each build's verdict, and how much that rests on.
#ifndef KF_SUMMARY_H
#define KF_SUMMARY_H

#include "fuzz/campaign.h"

// `replayed` has the stored puzzles that each build got through. Without `can_judge`, no build
// agrees.
void kf_print_summary(const kf_campaign *campaign, const uint64_t *replayed, bool can_judge);

#endif
