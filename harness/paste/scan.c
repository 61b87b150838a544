#include "paste/scan.h"

size_t kf_past_any(kf_source *source, size_t at, const char *set) {
    while (kf_among(kf_peek(source, at), set)) {
        at++;
    }
    return at;
}

size_t kf_past_word(kf_source *source, size_t at) {
    while (kf_is_digit(kf_peek(source, at)) || kf_is_letter(kf_peek(source, at))) {
        at++;
    }
    return at;
}

size_t kf_past_string(kf_source *source, size_t at, size_t most) {
    int quote = kf_peek(source, at);
    bool escaped = false;
    for (size_t i = at + 1; kf_is_quote(quote) && i - at < most; i++) {
        int byte = kf_peek(source, i);
        if (byte == KF_END || byte == '\n') {
            break;
        }
        if (byte == quote && !escaped) {
            return i + 1;
        }
        escaped = byte == '\\' && !escaped;
    }
    return at;
}

static size_t past_block_comment(kf_source *source, size_t at) {
    size_t end = at + strlen("/*");
    while (kf_peek(source, end) != '*' || kf_peek(source, end + 1) != '/') {
        if (kf_peek(source, end) == KF_END) {
            kf_refuse(source, source->line, "a comment opens with \"/*\" and never closes");
            return at;
        }
        end++;
    }
    return end + strlen("*/");
}

size_t kf_past_comment(kf_source *source, size_t at) {
    int first = kf_peek(source, at);
    if (first != '#' && first != '/') {
        return at;
    }
    int before = at ? kf_peek(source, at - 1) : source->previous;
    int second = kf_peek(source, at + 1);
    if (first == '/' && second == '*' && !kf_is_letter(before)) {
        return past_block_comment(source, at);
    }
    // "Test #1", "C#" and "https://" start no comment.
    bool is_slashes = first == '/' && second == '/' && before != ':';
    bool is_hash = first == '#' && !kf_is_digit(second) && !kf_is_letter(before);
    if (!is_slashes && !is_hash) {
        return at;
    }
    while (kf_peek(source, at) != '\n' && kf_peek(source, at) != KF_END) {
        at++;
    }
    return at;
}

size_t kf_past_blanks(kf_source *source, size_t at) {
    for (;;) {
        int byte = kf_peek(source, at);
        bool blank = byte == ' ' || byte == '\t' || byte == '\n' || byte == '\\';
        size_t end = blank ? at + 1 : kf_past_comment(source, at);
        if (end == at) {
            return at;
        }
        at = end;
    }
}
