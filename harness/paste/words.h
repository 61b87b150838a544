// What the reader's words mean, in English and Korean.
#ifndef KF_READ_WORDS_H
#define KF_READ_WORDS_H

#include "paste/source.h"

#include <string.h>

typedef struct {
    const char *text;
    size_t length;
} kf_span;

// The grammar sees a word as a letter for each of its parts, and a mark as one letter too.
//
//   K  key          s  a plural, or a list       &  and           ,  a comma, tab, bar or wide gap
//   L  lock         y  a type or a unit          <  first, then   :  a colon
//   a  result       e  the, my, const            >  second, last  =  "=", is, are
//   t  true         0  a number                  o  order         !  "!"
//   f  false        n  size, length              c  입력값        -  any other mark
//   w  other word   _  other part of a name that holds a label
//
// So "myLocks" is eLs, "big_lock" is _L, and "block" is w.
typedef struct {
    char text[24];
} kf_letters;
kf_letters kf_letters_of(kf_span token);

enum { KF_KEY = 'K', KF_LOCK = 'L' };

static inline int kf_other_role(int role) {
    return role == KF_KEY ? KF_LOCK : KF_KEY;
}

static inline const char *kf_role_name(int role) {
    return role == KF_KEY ? "key" : "lock";
}

static inline bool kf_holds_only(const char *letters, const char *set) {
    return !letters[strspn(letters, set)];
}

// Is it one of the words in `list`, each of which stands between spaces? Case does not matter.
bool kf_is_word(kf_span word, const char *list);

static inline bool kf_is_digit(int byte) {
    return byte >= '0' && byte <= '9';
}

// A backslash is one, since Python's json.dumps writes the Korean labels with escapes.
static inline bool kf_is_letter(int byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           byte == '\\' || byte >= 0x80;
}

#define KF_QUOTES "\"'\1\2"

// Without its first `count` bytes.
static inline kf_span kf_after(kf_span span, size_t count) {
    return (kf_span){span.text + count, span.length - count};
}

// Without any of `set` at either end.
kf_span kf_trimmed(kf_span span, const char *set);

static inline bool kf_is_made_of(kf_span span, const char *set) {
    return span.length > 0 && kf_trimmed(span, set).length == 0;
}

// The first character of a span that is not empty.
kf_span kf_first_character(kf_span text);

// In quotes, cut short, and safe to print.
typedef struct {
    char text[112];
} kf_quotation;
kf_quotation kf_quotation_of(kf_span span);

#endif
