// The tokeniser. It only looks: places are distances ahead, and hold until the next kf_take.
#ifndef KF_READ_TOKENS_H
#define KF_READ_TOKENS_H

#include "paste/words.h"

typedef enum {
    KF_TEXT_END,
    KF_LINE_END,
    KF_WORD, // or a number
    KF_SYMBOL,
    KF_QUOTE, // by itself, since a table may quote its grids
    KF_OPENER,
    KF_CLOSER,
    KF_COMMENT, // from // or # to the end of the line, or from /* to its end
} kf_token_kind;

typedef struct {
    kf_token_kind kind;
    int first; // byte
    size_t start, end;
} kf_token;

// The next token after any spaces. In code, line ends, tabs and comments are skipped too.
kf_token kf_token_at(kf_source *source, size_t at);
kf_token kf_code_at(kf_source *source, size_t at);

// These give the end of what they name, or `at` if it is not there. A string ends on its line.
size_t kf_past_any(kf_source *source, size_t at, const char *set);
size_t kf_past_string(kf_source *source, size_t at, size_t longest);

// The length of the word, or else of the symbol, that starts a span.
size_t kf_token_length(kf_span text);

// Text that has been peeked at. It stays in place until the next puzzle is whole.
static inline kf_span kf_text_ahead(const kf_source *source, size_t start, size_t end) {
    return (kf_span){source->text + source->at + start, end - start};
}

static inline kf_span kf_text_of(const kf_source *source, kf_token token) {
    return kf_text_ahead(source, token.start, token.end);
}

// Takes the opener that comes next, inside `depth` others, unless that is too deep.
void kf_enter_bracket(kf_source *source, int depth);
void kf_refuse_unclosed(kf_source *source, int opener, long line);

static inline bool kf_is_line_end(int byte) {
    return byte == '\n' || byte == KF_END;
}

static inline int kf_closer_of(int opener) {
    return opener == '(' ? ')' : opener + 2; // in ASCII, as [\] and {|}
}

#endif
