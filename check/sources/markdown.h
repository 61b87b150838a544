// The code in a post: in fences, Jekyll's highlight tags or <pre>, or indented. It is more lenient
// than CommonMark, as blogs are: a fence counts in HTML too, and may close at the end of a line.
#ifndef KF_MARKDOWN_H
#define KF_MARKDOWN_H

#include "check/sources/blocks.h"

GPtrArray *kf_markdown_blocks(const char *text);

#endif
