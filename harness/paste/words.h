// What the reader's words mean, in English and Korean.
#ifndef KF_READ_WORDS_H
#define KF_READ_WORDS_H

#include "paste/fold.h"

#include <string.h>

typedef struct {
    const char *text;
    size_t length;
} kf_span;

// Without its first `count` bytes.
static inline kf_span kf_after(kf_span span, size_t count) {
    return (kf_span){span.text + count, span.length - count};
}

typedef enum { KF_NO_ROLE, KF_KEY, KF_LOCK } kf_role;

static inline bool kf_among(int byte, const char *set) {
    return byte > 0 && strchr(set, byte);
}

static inline bool kf_is_digit(int byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool kf_is_letter(int byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           byte >= 0x80;
}

static inline bool kf_is_quote(int byte) {
    return byte == '"' || byte == '\'' || byte == KF_CURLY_DOUBLE || byte == KF_CURLY_SINGLE;
}

// The bytes in the first character of a span that is not empty.
size_t kf_character_length(kf_span text);

// Is it one of the words in `list`, which are parted by spaces? Letter case does not matter.
bool kf_is_word(kf_span word, const char *list);

// Without any of `set` at either end.
kf_span kf_trimmed(kf_span span, const char *set);

static inline bool kf_is_made_of(kf_span span, const char *set) {
    return span.length > 0 && kf_trimmed(span, set).length == 0;
}

// The role of a word that is a label and nothing more: key, LOCK, 열쇠.
kf_role kf_role_of(kf_span word);

// The role of a word that holds one label: key2, testLock, 열쇠는.
kf_role kf_role_within(kf_span word);

static inline kf_role kf_other_role(kf_role role) {
    return role == KF_KEY ? KF_LOCK : KF_KEY;
}

const char *kf_role_name(kf_role role);
bool kf_is_answer_label(kf_span word);

// Both return 0 or 1, or -1 for anything else. A cell may be spelled as a float: 1.0, 1.0e+00.
int kf_truth_of(kf_span word);
int kf_cell_of(kf_span word);

// In quotes, cut short, and safe to print.
typedef struct {
    char text[48];
} kf_quotation;
kf_quotation kf_quotation_of(kf_span span);

#endif
