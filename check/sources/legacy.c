#include "check/sources/legacy.h"

#include "base/encoding.h"
#include "check/languages/scan.h"

#include <stdlib.h>
#include <string.h>

// Writes a run of bytes beyond ASCII. It is judged whole, since two bytes of CP949 may pass for
// UTF-8, and not as a letter: 짝 is ¦. Korean that really is UTF-8 takes three bytes a syllable.
static char *spell_out(char *to, const unsigned char *run, size_t length, bool is_char) {
    if (run[0] >= 0xe0 && kf_is_utf8((const char *)run, length)) {
        return mempcpy(to, run, length);
    }
    if (is_char) {
        return to + sprintf(to, "\\u%02X%02X", length == 2 ? run[0] : 0, run[length - 1]);
    }
    for (size_t i = 0; i < length; i++) {
        to += sprintf(to, "_x%02X", run[i]);
    }
    return to;
}

void kf_spell_out_bytes(kf_solution *solution) {
    const char *source = solution->source;
    solution->is_legacy = !kf_is_utf8(source, strlen(source));
    if (!solution->is_legacy) {
        return;
    }
    bool has_chars = solution->language && solution->language->wide_chars;
    char *text = kf_allocate(strlen(source) + 1, strlen("\\u00B0"));
    char *to = text;
    for (const unsigned char *from = (const unsigned char *)source; *from;) {
        size_t length = 0;
        while (from[length] >= 0x80) {
            length++;
        }
        if (length) {
            bool is_quoted = to > text && to[-1] == '\'' && from[length] == '\'';
            to = spell_out(to, from, length, has_chars && is_quoted && length <= 2);
            from += length;
        } else {
            *to++ = (char)*from++;
        }
    }
    free(solution->source);
    solution->source = text;
}

void kf_explain_spelled_bytes(kf_text *message, const kf_solution *solution, const char *shown) {
    enum { MOST_KEPT = 2500 }; // so that the advice fits
    if (solution->is_legacy && kf_match_end("_x[89A-F][0-9A-F]", "", shown)) {
        kf_text kept = {0};
        kf_append(&kept, "%.*s%sThe file is not UTF-8, so its bytes are shown as in _xB0. %s",
                  MOST_KEPT, message->text, message->text[0] ? "\n" : "",
                  kf_how_to_mend_cp949(solution->name));
        *message = kept;
    }
}
