// Words and figures for people to read. This stands on GLib, so it is not for workers.
#ifndef KF_TEXT_H
#define KF_TEXT_H

#include "base/console.h"

#include <glib.h>

// A string that is never freed: for names and paths that last as long as the command does.
KF_PRINTF(1) const char *kf_intern(const char *format, ...);

// A figure, returned by value. `kf_commas(n).text` lives until the end of its statement.
typedef struct {
    char text[32];
} kf_word;

kf_word kf_commas(uint64_t count);       // 1,234,567
kf_word kf_duration(double nanoseconds); // 57.0 ns, 1.23 ms
kf_word kf_times(double ratio);          // 0.52×, 11.4×, 1,400×

// The ending of a noun that follows this count.
static inline const char *kf_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

// Adds the item, after a comma if it is not the first.
void kf_list_item(GString *list, const char *item);

// The text as one word of a command that the user may paste into a shell. It is interned.
const char *kf_word_to_paste(const char *text);

// Columns on a terminal, where Hangul takes two and a combining mark none.
int kf_text_width(const char *text);

#endif
