#include "paste/tokens.h"

size_t kf_past_any(kf_source *source, size_t at, const char *set) {
    while (kf_among(kf_peek(source, at), set)) {
        at++;
    }
    return at;
}

size_t kf_past_string(kf_source *source, size_t at, size_t longest) {
    int quote = kf_peek(source, at);
    bool escaped = false;
    for (size_t i = at + 1; kf_among(quote, KF_QUOTES) && i - at < longest; i++) {
        int byte = kf_peek(source, i);
        if (kf_is_line_end(byte)) {
            break;
        }
        if (byte == quote && !escaped) {
            return i + 1;
        }
        escaped = byte == '\\' && !escaped;
    }
    return at;
}

// "Test #1", "C#", "https://" and "a # b" in a string start no comment.
static size_t past_comment(kf_source *source, size_t at) {
    int first = kf_peek(source, at);
    if ((first != '#' && first != '/') || at < source->quoted) {
        return at;
    }
    int before = kf_peek_before(source, at);
    int second = kf_peek(source, at + 1);
    size_t end = at;
    if (first == '/' && second == '*' && !kf_is_letter(before)) {
        for (end += 2; kf_peek(source, end) != '*' || kf_peek(source, end + 1) != '/'; end++) {
            if (kf_peek(source, end) == KF_END) {
                kf_refuse(source, source->line, "a comment opens with \"/*\" and never closes");
                return at;
            }
        }
        return end + 2;
    }
    if (first == '/' ? second == '/' && before != ':'
                     : !kf_is_digit(second) && !kf_is_letter(before)) {
        while (!kf_is_line_end(kf_peek(source, end))) {
            end++;
        }
    }
    return end;
}

// Words, and runs of "=", are the only tokens of several characters.
static bool goes_on(int first, int next) {
    if (kf_is_letter(first) || kf_is_digit(first)) {
        return kf_is_letter(next) || kf_is_digit(next);
    }
    return first == '=' && next == '=';
}

size_t kf_token_length(kf_span text) {
    const unsigned char *bytes = (const unsigned char *)text.text;
    size_t length = 1;
    while (length < text.length && goes_on(bytes[0], bytes[length])) {
        length++;
    }
    return length;
}

static kf_token_kind kind_of(int first) {
    if (kf_is_line_end(first)) {
        return first == KF_END ? KF_TEXT_END : KF_LINE_END;
    }
    if (kf_is_letter(first) || kf_is_digit(first)) {
        return KF_WORD;
    }
    if (kf_among(first, "([{)]}")) {
        return kf_among(first, "([{") ? KF_OPENER : KF_CLOSER;
    }
    return kf_among(first, KF_QUOTES) ? KF_QUOTE : KF_SYMBOL;
}

kf_token kf_token_at(kf_source *source, size_t at) {
    while (kf_peek(source, at) == ' ') {
        at++;
    }
    int first = kf_peek(source, at);
    kf_token token = {KF_COMMENT, first, at, past_comment(source, at)};
    if (token.end == at) {
        token.kind = kind_of(first);
        token.end = first == KF_END ? at : at + 1;
        while (goes_on(first, first) && goes_on(first, kf_peek(source, token.end))) {
            token.end++;
        }
    }
    return token;
}

kf_token kf_code_at(kf_source *source, size_t at) {
    kf_token token = kf_token_at(source, at);
    while (token.kind == KF_COMMENT || kf_among(token.first, "\n\t\\")) {
        token = kf_token_at(source, token.end);
    }
    return token;
}

void kf_enter_bracket(kf_source *source, int depth) {
    enum { DEEPEST = 64 };
    if (depth == DEEPEST) {
        kf_refuse(source, source->line, "brackets are nested %d deep; the limit is %d", DEEPEST + 1,
                  DEEPEST);
    }
    kf_take(source, 1);
}

void kf_refuse_unclosed(kf_source *source, int opener, long line) {
    kf_refuse(source, line, "\"%c\" is never closed; expected \"%c\"", opener,
              kf_closer_of(opener));
}
