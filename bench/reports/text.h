// A result for a terminal, or as Markdown.
#ifndef KF_REPORT_TEXT_H
#define KF_REPORT_TEXT_H

#include "base/document.h"
#include "bench/result/result.h"

// With `full`, bench has every table, however wide. In Markdown it always has.
void kf_print_text(kf_document document, const kf_result *result, bool full);

#endif
