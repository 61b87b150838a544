#include "paste/words.h"

#include "base/encoding.h"

#include <stdio.h>
#include <strings.h>

size_t kf_character_length(kf_span text) {
    uint32_t code = 0;
    int length = kf_utf8_character(text.text, text.length, &code);
    return length ? (size_t)length : 1;
}

bool kf_is_word(kf_span word, const char *list) {
    while (*list) {
        size_t length = strcspn(list, " ");
        if (length == word.length && strncasecmp(list, word.text, length) == 0) {
            return true;
        }
        list += length;
        if (*list == ' ') {
            list++;
        }
    }
    return false;
}

kf_span kf_trimmed(kf_span span, const char *set) {
    while (span.length && kf_among(span.text[0], set)) {
        span = kf_after(span, 1);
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

// Without its last `length` bytes, if they are one of `endings` and not the whole word.
static kf_span without_ending(kf_span word, size_t length, const char *endings) {
    if (word.length > length && kf_is_word(kf_after(word, word.length - length), endings)) {
        word.length -= length;
    }
    return word;
}

// As in testLock, my_key, key열쇠 and key2.
static bool parts_words(unsigned char before, unsigned char after) {
    bool camel = before >= 'a' && after >= 'A' && after <= 'Z';
    return camel || before == '_' || after == '_' || (before < 0x80) != (after < 0x80) ||
           kf_is_digit(before) != kf_is_digit(after);
}

kf_role kf_role_within(kf_span word) {
    word = without_ending(word, strlen("는"), "는 가 와"); // Korean particles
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
    if (kf_is_word(word, "true")) {
        return 1;
    }
    return kf_is_word(word, "false") ? 0 : -1;
}

int kf_cell_of(kf_span word) {
    if (!word.length || (word.text[0] != '0' && word.text[0] != '1')) {
        return -1;
    }
    word = without_ending(word, strlen("e+00"), "e+00");
    for (size_t i = 1; i < word.length; i++) {
        if (word.text[i] != (i == 1 ? '.' : '0')) {
            return -1;
        }
    }
    return word.text[0] - '0';
}

kf_quotation kf_quotation_of(kf_span span) {
    enum { LONGEST = 32 };
    size_t length = 0;
    while (length < span.length) {
        size_t next = kf_character_length(kf_after(span, length));
        if (length + next > LONGEST) {
            break;
        }
        length += next;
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
