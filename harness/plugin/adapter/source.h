// A source file as people save it: in UTF-16 or CP949, or with the odd spaces of a web page.
#ifndef KF_ADAPTER_SOURCE_H
#define KF_ADAPTER_SOURCE_H

#include "base/text.h"

// Leaves LF line ends, plain spaces and no byte-order mark. Lines keep their numbers.
void kf_tidy(char *text);

// The file, decoded and tidied, to be freed. It is empty if the file cannot be read, or is no text.
char *kf_read_source(const char *path);

// That line of the file, without its indentation. It is interned, and empty if there is none.
const char *kf_line_of_file(const char *path, int number);

// For a text that is not UTF-8, but in CP949 or any other legacy encoding. Which one is never
// guessed: its bytes are written as plain letters, such as _xB0, so that a name is still a name.
// With `wide_chars`, 'x' stays one character. To be freed.
char *kf_spell_out_bytes(const char *text, bool wide_chars);

#endif
