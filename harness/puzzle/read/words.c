#include "words.h"

#include <stdio.h>
#include <strings.h>

bool kf_is_word(kf_span word, const char *list) {
    while (*list) {
        size_t length = strcspn(list, " ");
        if (length == word.length && strncasecmp(list, word.text, length) == 0) {
            return true;
        }
        list += length + (list[length] == ' ');
    }
    return false;
}

kf_span kf_trimmed(kf_span span, const char *set) {
    while (span.length && kf_among(span.text[0], set)) {
        span = (kf_span){span.text + 1, span.length - 1};
    }
    while (span.length && kf_among(span.text[span.length - 1], set)) {
        span.length--;
    }
    return span;
}

// Python's json.dumps escapes the Korean labels.
kf_role kf_role_of(kf_span word) {
    if (kf_is_word(word, "key 열쇠 키 \\uc5f4\\uc1e0 \\ud0a4")) {
        return KF_KEY;
    }
    return kf_is_word(word, "lock 자물쇠 락 \\uc790\\ubb3c\\uc1e0") ? KF_LOCK : KF_NO_ROLE;
}

static bool parts_words(unsigned char before, unsigned char after) {
    bool camel = before >= 'a' && after >= 'A' && after <= 'Z';
    return camel || before == '_' || after == '_' || (before < 0x80) != (after < 0x80) ||
           kf_is_digit(before) != kf_is_digit(after);
}

kf_role kf_role_within(kf_span word) {
    const size_t syllable = strlen("는");
    if (word.length > syllable &&
        kf_is_word((kf_span){word.text + word.length - syllable, syllable}, "는 가 와")) {
        word.length -= syllable;
    }
    bool named[3] = {false};
    for (size_t start = 0, i = 1; i <= word.length; i++) {
        if (i == word.length ||
            parts_words((unsigned char)word.text[i - 1], (unsigned char)word.text[i])) {
            named[kf_role_of((kf_span){word.text + start, i - start})] = true;
            start = i;
        }
    }
    if (named[KF_KEY] == named[KF_LOCK]) {
        return KF_NO_ROLE;
    }
    return named[KF_KEY] ? KF_KEY : KF_LOCK;
}

const char *kf_role_name(kf_role role) {
    static const char *const names[] = {"grid", "key", "lock"};
    return names[role];
}

bool kf_is_answer_label(kf_span word) {
    return kf_is_word(word, "opens result expected answer output 기댓값 기대값 결과 정답 출력");
}

int kf_truth_of(kf_span word) {
    return kf_is_word(word, "true false") ? word.length == strlen("true") : -1;
}

int kf_cell_of(kf_span word) {
    if (!word.length || (word.text[0] | 1) != '1') {
        return -1;
    }
    const size_t exponent = strlen("e+00");
    if (word.length > exponent &&
        kf_is_word((kf_span){word.text + word.length - exponent, exponent}, "e+00")) {
        word.length -= exponent;
    }
    for (size_t i = 1; i < word.length; i++) {
        if (word.text[i] != (i == 1 ? '.' : '0')) {
            return -1;
        }
    }
    return word.text[0] - '0';
}

kf_quotation kf_quotation_of(kf_span span) {
    enum { LONGEST = 32 };
    size_t length = span.length < LONGEST ? span.length : LONGEST;
    while (length && length < span.length && (span.text[length] & 0xc0) == 0x80) {
        length--;
    }
    kf_quotation quoted;
    snprintf(quoted.text, sizeof quoted.text, "\"%.*s%s\"", (int)length, span.text,
             length < span.length ? "…" : "");
    for (char *at = quoted.text; *at; at++) {
        if ((unsigned char)*at < ' ') {
            *at = kf_is_quote(*at) ? '\'' : ' ';
        }
    }
    return quoted;
}
