// Regular expressions on text that may be any bytes. ^ and $ match at each line, and only a line
// feed ends one.
#ifndef KF_PATTERN_H
#define KF_PATTERN_H

#include "base/text.h"

// It is compiled once, and never freed.
const GRegex *kf_regex(const char *pattern);

bool kf_matches(const char *pattern, const char *text);

// The first group of the first match, interned; empty if there is none.
const char *kf_first_group(const char *pattern, const char *text);

// The text with that in place of each match, to be freed.
char *kf_replaced(const char *pattern, const char *text, const char *replacement);

#endif
