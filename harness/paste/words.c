#include "paste/words.h"

#include "base/array.h"

#include <ctype.h>

enum { LONGEST_WORD = 30 };

// A Korean word is followed by its bytes in CP949. The labels come first. They are also given in
// JSON's escapes, and with their syllables taken apart, as macOS stores them.
static const char *const vocabulary[][2] = {
    {"K", " key 열쇠 \xbf\xad\xbc\xe8 키 \xc5\xb0 \\uc5f4\\uc1e0 \\ud0a4"
          " \u110b\u1167\u11af\u1109\u116c \u110f\u1175 "},
    {"L", " lock 자물쇠 \xc0\xda\xb9\xb0\xbc\xe8 락 \xb6\xf4 \\uc790\\ubb3c\\uc1e0 \\ub77d"
          " \u110c\u1161\u1106\u116e\u11af\u1109\u116c \u1105\u1161\u11a8 "},
    {"s", " s zip 들 \xb5\xe9 목록 \xb8\xf1\xb7\xcf "},
    {"ys", " list lists grids matrices "},
    {"y", " new int integer byte short long uint t std vector vec array arrays arr as of mutable np"
          " ndarray tuple grid matrix mat table rows cells bits data value json str string d m n x"
          " mxm nxn mx nx by 배열 \xb9\xe8\xbf\xad 행렬 \xc7\xe0\xb7\xc4 차원 \xc2\xf7\xbf\xf8 "},
    {"e", " the a my our here input for in const let var val auto static final"
          " 입력 \xc0\xd4\xb7\xc2 값 \xb0\xaa"
          " \xa1\xb5 \xa3\xba \xa1\xa1 "}, // CP949's 〉, its wide colon and its wide space
    {"n", " size length len width count id name address 크기 \xc5\xa9\xb1\xe2 "},
    {"=", " is are 는 \xb4\xc2 은 \xc0\xba 가 \xb0\xa1 "},
    {",", " th td \xa6\xa2 \xa6\xad "}, // HTML's cells, and CP949's │ and ┃
    {"-", " vs \xa1\xa4 "},
    {"&", " and 와 \xbf\xcd 과 \xb0\xfa 랑 \xb6\xfb 및 \xb9\xd7 \u110b\u116a "},
    {"<", " first before then followed 먼저 \xb8\xd5\xc0\xfa 다음 \xb4\xd9\xc0\xbd "},
    {">", " second last after 나중 \xb3\xaa\xc1\xdf "},
    {"o<", " order format respectively 순서 \xbc\xf8\xbc\xad 순서로 \xbc\xf8\xbc\xad\xb7\xce"
           " 차례로 \xc2\xf7\xb7\xca\xb7\xce "},
    {"a", " opens result results expected answer output want 기댓값 \xb1\xe2\xb4\xf1\xb0\xaa"
          " 기대값 \xb1\xe2\xb4\xeb\xb0\xaa 결과 \xb0\xe1\xb0\xfa 정답 \xc1\xa4\xb4\xe4"
          " 출력 \xc3\xe2\xb7\xc2 "},
    {"t", " true "},
    {"f", " false "},
    {"c", " 입력값 \xc0\xd4\xb7\xc2\xb0\xaa "},
};

bool kf_is_word(kf_span word, const char *list) {
    char spaced[LONGEST_WORD + 3] = " ";
    if (word.length > LONGEST_WORD) {
        return false;
    }
    for (size_t i = 0; i < word.length; i++) {
        spaced[1 + i] = (char)tolower((unsigned char)word.text[i]);
    }
    spaced[1 + word.length] = ' ';
    return strstr(list, spaced);
}

// Among the first `entries` of the vocabulary. NULL if it is not there.
static const char *look_up(kf_span word, int entries) {
    for (int i = 0; i < entries; i++) {
        if (kf_is_word(word, vocabulary[i][1])) {
            return vocabulary[i][0];
        }
    }
    return NULL;
}

// Adds those that it lacks.
static void add_letters(kf_letters *letters, const char *more) {
    for (; *more; more++) {
        if (!strchr(letters->text, *more)) {
            letters->text[strlen(letters->text)] = *more;
        }
    }
}

// A label may run into a known word, as in "locks" and "mylock", but "block" holds none. Korean
// joins any word to another, so there a label of two syllables always counts.
static kf_letters letters_of_part(kf_span part) {
    enum { LABELS = 2, ONE_SYLLABLE = 3 };
    kf_letters letters = {0};
    const char *known = kf_is_digit(part.text[0]) ? "0" : look_up(part, KF_COUNT(vocabulary));
    for (size_t cut = 1; !known && cut < part.length && part.length <= LONGEST_WORD; cut++) {
        kf_span sides[] = {{part.text, cut}, kf_after(part, cut)};
        for (int i = 0; i < 2; i++) {
            const char *label = look_up(sides[i], LABELS);
            kf_letters rest = label ? letters_of_part(sides[1 - i]) : letters;
            bool is_korean = (unsigned char)part.text[0] >= 0x80 && sides[i].length > ONE_SYLLABLE;
            if (label && (is_korean || !strchr(rest.text, 'w'))) {
                add_letters(&letters, i ? rest.text : label);
                add_letters(&letters, i ? label : rest.text);
                return letters;
            }
        }
    }
    add_letters(&letters, known ? known : "w");
    return letters;
}

// Parts end as in testLock, my_key, key열쇠 and key2.
static size_t part_length(kf_span word) {
    const unsigned char *text = (const unsigned char *)word.text;
    size_t i = 1;
    while (i < word.length && text[i] != '_' && !(islower(text[i - 1]) && isupper(text[i])) &&
           (text[i - 1] < 0x80) == (text[i] < 0x80) &&
           kf_is_digit(text[i - 1]) == kf_is_digit(text[i])) {
        i++;
    }
    return text[0] == '\\' ? word.length : i;
}

static kf_letters letters_of_word(kf_span word) {
    if (kf_among(word.text[0], "kKlL") && kf_trimmed(word, "0123456789").length == 1) {
        return (kf_letters){{(char)toupper(word.text[0]), '_'}};
    }
    if (kf_is_word(word, " s ")) { // lock's
        return (kf_letters){"e"};
    }
    bool is_identifier = part_length(word) < word.length; // and no Korean word with its particle
    kf_letters letters = {0};
    for (word = kf_trimmed(word, "_"); word.length; word = kf_trimmed(word, "_")) {
        kf_span part = {word.text, part_length(word)};
        add_letters(&letters, letters_of_part(part).text);
        word = kf_after(word, part.length);
    }
    const char *label = strpbrk(letters.text, "KL");
    if (label && strpbrk(label + 1, "KL")) { // LockAndKey is the title, but lock_key_pairs is not
        return *label == KF_KEY || strchr(letters.text, '&') ? (kf_letters){"w"}
                                                             : (kf_letters){"L-K"};
    }
    if (label && strchr(letters.text, 'n')) { // lock_size
        return (kf_letters){"w"};
    }
    for (char *at = letters.text; label && is_identifier && *at; at++) {
        *at = strchr("KLsye0&=", *at) ? *at : '_';
    }
    return letters;
}

kf_letters kf_letters_of(kf_span token) {
    char first = token.text[0];
    if (kf_is_made_of(token, KF_QUOTES "*`\\ \n")) {
        return (kf_letters){0};
    }
    if (kf_is_letter((unsigned char)first) || kf_is_digit(first)) {
        return letters_of_word(token);
    }
    if (kf_among(first, ",;|\t")) {
        return (kf_letters){","};
    }
    return (kf_letters){{kf_among(first, ":=!&") && token.length == 1 ? first : '-'}};
}

kf_span kf_trimmed(kf_span span, const char *set) {
    while (span.length && kf_among((unsigned char)span.text[0], set)) {
        span = kf_after(span, 1);
    }
    while (span.length && kf_among((unsigned char)span.text[span.length - 1], set)) {
        span.length--;
    }
    return span;
}

kf_span kf_first_character(kf_span text) {
    gunichar code = g_utf8_get_char_validated(text.text, (gssize)text.length);
    return (kf_span){text.text,
                     g_unichar_validate(code) ? (size_t)g_unichar_to_utf8(code, NULL) : 1};
}

kf_quotation kf_quotation_of(kf_span span) {
    enum { LONGEST = 32 };
    char shown[LONGEST + 1] = {0};
    size_t length = 0;
    while (span.length && length + kf_first_character(span).length <= LONGEST) {
        kf_span character = kf_first_character(span);
        memcpy(shown + length, character.text, character.length);
        if ((unsigned char)shown[length] < ' ') {
            shown[length] = kf_among(shown[length], KF_QUOTES) ? '\'' : ' ';
        }
        length += character.length;
        span = kf_after(span, character.length);
    }
    g_autofree char *valid = g_utf8_make_valid(shown, -1);
    kf_quotation quoted;
    snprintf(quoted.text, sizeof quoted.text, "\"%s%s\"", valid, span.length ? "…" : "");
    return quoted;
}
