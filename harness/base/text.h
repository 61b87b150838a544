// Strings returned by value. `kf_commas(n).text` lives until the end of its statement.
#ifndef KF_TEXT_H
#define KF_TEXT_H

#include "base/console.h"

typedef struct {
    char text[4096];
} kf_text;

typedef struct {
    char text[32];
} kf_word;

// Dies if the result does not fit.
KF_PRINTF(1) kf_text kf_format(const char *format, ...);

// Adds to the end; what does not fit is dropped.
KF_PRINTF(2) void kf_append(kf_text *to, const char *format, ...);

// Adds the item, after a comma if it is not the first.
void kf_add_to_list(kf_text *list, const char *item);

kf_word kf_commas(uint64_t count);       // 1,234,567
kf_word kf_duration(double nanoseconds); // 57.0 ns, 1.23 ms
kf_word kf_times(double ratio);          // 0.52×, 11.4×, 1,400×

// The text as one word of a shell command. For the user, control characters are escaped too.
kf_text kf_shell_word(const char *text);
kf_text kf_word_to_paste(const char *text);

// Columns on a terminal, where Hangul takes two and a combining mark none.
int kf_text_width(const char *text);

bool kf_starts_with(const char *text, const char *start);
bool kf_ends_with(const char *text, const char *ending);

// FNV-1a, for naming files. Start from KF_HASH_START.
#define KF_HASH_START 0xcbf29ce484222325U
uint64_t kf_hash(uint64_t hash, const void *bytes, size_t length);

#endif
