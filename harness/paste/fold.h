// From the characters of web pages and word processors to the plain ones that the parsers see.
#ifndef KF_READ_FOLD_H
#define KF_READ_FOLD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Curly quotes close only their own kind, since a JSON string may hold them.
enum { KF_CURLY_DOUBLE = 1, KF_CURLY_SINGLE = 2 };

enum { KF_REPLACEMENT = 0xfffd };

// Writes the character as UTF-8, with look-alikes made ASCII and invisible ones left out. Returns
// the number of bytes, at most 4.
size_t kf_fold_char(uint32_t code, char *out);

#endif
