// From the bytes of any accepted encoding to the one plain text that the parsers see.
#ifndef KF_READ_DECODE_H
#define KF_READ_DECODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// UTF-8 and CP949 are told apart a character at a time, so both are KF_BYTES.
typedef enum { KF_UNDECIDED, KF_BYTES, KF_UTF16_LE, KF_UTF16_BE } kf_encoding;

// Curly quotes close only their own kind, since a JSON string may hold them.
enum { KF_CURLY_DOUBLE = 1, KF_CURLY_SINGLE = 2 };

// KF_UNDECIDED if it needs more bytes, which it never does once `ended` or past a whole puzzle.
kf_encoding kf_detect_encoding(const uint8_t *bytes, size_t length, bool ended);

// How many bytes the first character takes; 0 if it needs more. What cannot be decoded is U+FFFD.
size_t kf_decode_char(kf_encoding encoding, const uint8_t *bytes, size_t length, bool ended,
                      uint32_t *code);

// Writes the character as UTF-8, with look-alikes made ASCII and invisible ones left out. Returns
// the number of bytes, at most 4.
size_t kf_fold_char(uint32_t code, char *out);

#endif
