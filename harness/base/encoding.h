// From the encodings that people's files come in to UTF-8, by iconv.
#ifndef KF_ENCODING_H
#define KF_ENCODING_H

#include "base/text.h"

typedef enum { KF_UTF8, KF_CP949, KF_UTF16_LE, KF_UTF16_BE } kf_encoding;

// UTF-16 shows in this many bytes at the start of a text.
enum { KF_UTF16_SAMPLE = 256 };

// True, with the byte order in `encoding`, if a text that starts with these bytes is in UTF-16.
bool kf_is_utf16(const char *bytes, size_t length, kf_encoding *encoding);

// For a block of any other text. The block may end inside a character.
kf_encoding kf_utf8_or_cp949(const char *bytes, size_t length);

// It dies if the C library lacks the encoding.
typedef struct {
    kf_encoding encoding;
    void *converter;
} kf_decoder;
kf_decoder kf_decoder_open(kf_encoding encoding);
void kf_decoder_close(kf_decoder *decoder);

enum {
    KF_MOST_GROWTH = 3,    // bytes of UTF-8 for one byte of any encoding
    KF_UNDECODABLE = 0xff, // is written for what is no character; UTF-8 never holds this byte
};

// Writes the bytes to `text` as UTF-8, and returns the length of that. It leaves in `left` the
// length of a last character that is cut short, for the next call; but none if `is_last`.
size_t kf_decode_block(const kf_decoder *decoder, const char *bytes, size_t *left, bool is_last,
                       char *text);

// A whole file as valid UTF-8, to be freed. NULL if it is not text.
char *kf_decode_text(const char *bytes, size_t length);

// How many bytes the UTF-8 character at `text` takes; it goes to `code`. 0 if it is not UTF-8.
int kf_utf8_character(const char *text, size_t length, uint32_t *code);

// With U+FFFD for each byte that is not valid UTF-8, which JSON cannot hold. The first is for text
// of any length, and is to be freed.
char *kf_valid_utf8(const char *text);
kf_text kf_as_utf8(const char *text);

#endif
