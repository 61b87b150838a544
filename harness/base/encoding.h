// From the encodings that people's files come in to UTF-8.
#ifndef KF_ENCODING_H
#define KF_ENCODING_H

#include "text.h"

// How many bytes the UTF-8 character at `text` takes; it goes to `code`. 0 if the bytes are not
// UTF-8, and KF_CUT_SHORT if more than `length` are needed to tell.
enum { KF_CUT_SHORT = -1 };
int kf_utf8_character(const char *text, size_t length, uint32_t *code);

// Are these two bytes a character in CP949, the Korean code page of Windows?
bool kf_cp949_character(const char *pair, uint32_t *code);

// A whole file in UTF-8, CP949 or marked UTF-16, as UTF-8 to be freed. NULL if it is not text.
char *kf_decode_text(const char *bytes, size_t length);

// With U+FFFD for each byte that is not valid UTF-8, which JSON cannot hold. The first is for text
// of any length, and is to be freed.
char *kf_valid_utf8(const char *text);
kf_text kf_as_utf8(const char *text);

#endif
