// index.html: one page that holds its own charts and style, loads nothing, and explains itself.
#ifndef KF_HTML_H
#define KF_HTML_H

#include "bench/result/result.h"

// Every such page starts with this.
#define KF_HTML_OPENING "<!DOCTYPE html>\n<!-- Written by keyfit, which may replace it. -->\n"

// Shows `result` in full. `sizes` has a result for each size, the smallest first.
void kf_print_html(FILE *out, const kf_result *result, const GPtrArray *sizes);

#endif
