// From bytes to text: UTF-8, unless a byte-order mark says that it is UTF-16.
#ifndef KF_ENCODING_H
#define KF_ENCODING_H

#include "base/text.h"

enum { KF_MARK_LENGTH = 2 }; // of UTF-16's byte-order mark

// A converter for the text that starts with these bytes, or NULL if they are no such mark.
GIConv kf_utf16_open(const char *start, size_t length);
void kf_utf16_close(GIConv converter);

// Writes the bytes to `text` as UTF-8, which takes less than twice their room, and returns its
// length. It leaves in `left` the length of a last character that is cut short.
size_t kf_utf16_convert(GIConv converter, const char *bytes, size_t *left, char *text);

// A whole file, to be freed. Bytes that are not UTF-8 stay as they are. NULL if it holds a NUL.
char *kf_decode_text(const char *bytes, size_t length);

// Sentences that give the iconv line for a file, or with a NULL path for standard input. The first
// is for bytes that are not UTF-8, and the second for NULs.
const char *kf_how_to_mend_cp949(const char *path);
const char *kf_how_to_mend_utf16(const char *path, bool starts_with_nul);

#endif
