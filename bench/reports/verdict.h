// The sentences that answer the question. Each gives a direction and a size, and then says whether
// that passes the margin.
#ifndef KF_VERDICT_H
#define KF_VERDICT_H

#include "base/document.h"
#include "bench/result/result.h"

// That which names the fastest comes last in a terminal, and first on a page, since that is where
// each is read from.
void kf_print_verdict(kf_document document, const kf_result *result);

#endif
