// index.html: one page that holds its own charts and style, and loads nothing.
#ifndef KF_HTML_H
#define KF_HTML_H

#include <jansson.h>

// Every such page starts with this.
#define KF_HTML_OPENING "<!DOCTYPE html>\n<!-- Written by keyfit, which may replace it. -->\n"

// Shows `result` in full. `runs` has the timings of each size, the smallest first.
void kf_print_html(FILE *out, const json_t *result, const json_t *runs);

#endif
