// Text as editors and blogs leave it.
#ifndef KF_SOURCE_TEXT_H
#define KF_SOURCE_TEXT_H

#include <stddef.h>

// Source in UTF-8, UTF-16 or CP949, as UTF-8 with LF line ends, plain spaces and no byte-order
// mark. Lines keep their numbers. To be freed; NULL if it is not text.
char *kf_decode_source(const char *bytes, size_t length);

#endif
