#include "paste/phrase.h"

#include "base/array.h"
#include "paste/tokens.h"

#include <regex.h>

#define NAME "[KL]"
#define TEXT "[^KL]*"
#define COMMA ",([^KL=]*,)?" // with any other columns
#define GRID "g$"            // a phrase ends in g if it leads to a grid,
#define END "z$"             // and else in z

// The first rule that matches decides.
static const struct {
    const char *pattern;
    kf_sense_kind kind;
} grammar[] = {
    {"T=|T.*o", KF_UNCLEAR},                      // lock and key, in that order
    {"=.*L,K.*" END "|L,K.*=.*" END, KF_UNCLEAR}, // lock, key = case
    // no | lock | key | result        for lock, key in enumerate(
    {"^(" TEXT "[,:=])?" NAME ":?(" COMMA ")?" NAME "(([,:=a]" TEXT ")?.$|w" GRID ")", KF_LIST},
    {"^(" TEXT ",)?" NAME "w" COMMA NAME "w(," TEXT ")?" END, KF_LIST}, // lock shape, key shape
    {"^[^K>]*(L[^K>]*<.*K|<[^K]*L.*K|L.*K[^>]*<)", KF_UNCLEAR},         // the lock, then the key
    {"^[^L<]*(K[^L<]*>.*L|K.*L[^>]*<.$)", KF_UNCLEAR},                  // the key after the lock
    {NAME "([:=][^KL,]*,?)?" GRID, KF_LABEL},                           // Test 1: lock = np.array(
    {"^" TEXT NAME ":" END, KF_LABEL},                                  // This is the lock:
    {"^[,:=<>&]*" NAME "[,:]*.$", KF_LABEL},                            // Lock grid (N×N)
    // A header that names one grid, out of its place. The label then clashes with the second grid.
    {"^" TEXT "w,K(," TEXT ")?" END "|^(" TEXT ",)?L," TEXT "w" TEXT END, KF_LABEL},
    {"^[^K>]*(L[^K>]*<|<[^K]*L)[^K]*$|^[^L<]*K[^L<]*>", KF_UNCLEAR}, // lock first
    {"^[^K]*L[^K]*$|^[^L]*K[^L]*$", KF_MENTION},                     // Lock puzzle
    {"L:?n.*K:?n.*" END, KF_SILENT},                                 // lock size: 4, key size: 3
    {"=.*" END, KF_SILENT},                                          // n = lock.length + key.length
    {"^[^K]*L(.*,.*K|K|-K.$)|" NAME "," NAME "," NAME, KF_UNCLEAR},  // lock with holes, key to try
    {"^[^K]*L.*K(.*[^,])?" GRID, KF_UNCLEAR},                        // lock with key from [[…]]
};

static kf_sense_kind kind_of(const char *letters) {
    static regex_t rules[KF_COUNT(grammar)];
    static int compiled;
    for (int i = 0; i < KF_COUNT(grammar); i++) {
        if (i == compiled &&
            regcomp(&rules[compiled++], grammar[i].pattern, REG_EXTENDED | REG_NOSUB)) {
            kf_die("out of memory");
        }
        if (regexec(&rules[i], letters, 0, NULL, 0) == 0) {
            return grammar[i].kind;
        }
    }
    return KF_SILENT;
}

// Where "lock and" or "key and" starts, if the letters end so and `label` is the other. Else NULL.
static char *title_before(char *letters, char label) {
    char *other = strrchr(letters, kf_other_role(label));
    return other && strchr(other, '&') && kf_holds_only(other + 1, ",&") ? other : NULL;
}

static void add_letter(kf_phrase *phrase, char letter) {
    char *letters = phrase->letters;
    size_t length = strlen(letters);
    if (length + 2 == sizeof phrase->letters) { // too long to be understood
        length = (size_t)(stpcpy(letters, strpbrk(letters, "KL") ? "To" : "w") - letters);
    }
    bool is_label = letter == KF_KEY || letter == KF_LOCK;
    length -=
        length && letters[length - 1] == '-' && !is_label; // a mark counts between labels only
    letters[length] = '\0';
    char before = length ? letters[length - 1] : ' ';
    char *title = is_label ? title_before(letters, letter) : NULL;
    if (title) {
        memcpy(title, letter == KF_KEY ? "T" : "w", 2);
    } else if (letter == '-' ? kf_among(before, "KL") : letter != before || letter == 'w') {
        bool is_third_word = letter == 'w' && kf_ends_with(letters, "ww");
        memcpy(letters + length, (char[]){is_third_word ? '\0' : letter, '\0'}, 2);
    }
}

void kf_add_letters(kf_phrase *phrase, const char *letters) {
    for (; *letters; phrase->last = *letters++) {
        phrase->is_plural |= *letters == 's';
        phrase->has_part |= *letters == '_';
        if (*letters == '0' && kf_among(phrase->last, ":=") && !letters[1]) {
            add_letter(phrase, 'n'); // lock = 3
        } else if (*letters == '&' && phrase->last == 'y') {
            add_letter(phrase, '-'); // "lock grid and key grid" is no title
        } else if (!strchr("sye0_", *letters)) {
            add_letter(phrase, *letters);
        }
    }
}

void kf_add_text(kf_phrase *phrase, kf_span text) {
    while (text.length) {
        kf_span token = {text.text, kf_token_length(text)};
        kf_add_letters(phrase, kf_letters_of(token).text);
        if (phrase->last == ',' && !phrase->joint && kf_among(token.text[0], ",;|\t")) {
            phrase->joint = token.text[0];
        }
        text = kf_after(text, token.length);
    }
}

kf_sense kf_sense_of(const kf_phrase *phrase, bool leads, long line) {
    if (!strpbrk(phrase->letters, "KLT")) { // the judge's console puts the key first
        return (kf_sense){leads && strchr(phrase->letters, 'c') ? KF_LIST : KF_SILENT, KF_KEY, line,
                          false};
    }
    kf_phrase whole = *phrase;
    add_letter(&whole, leads ? 'g' : 'z');
    const char *key = strrchr(whole.letters, KF_KEY);
    const char *lock = strrchr(whole.letters, KF_LOCK);
    int last = !key || (lock && lock > key) ? KF_LOCK : KF_KEY;
    kf_sense sense = {kind_of(whole.letters), last, line, phrase->is_plural};
    if (sense.kind == KF_LIST && phrase->joint == ';' && strchr(whole.letters, '=')) {
        sense.kind = KF_LABEL; // Grid lock; Grid key =
    } else if (sense.kind == KF_LIST && key && lock) {
        sense.role = kf_other_role(last);
    } else if (sense.kind == KF_LIST) { // key1,key2
        sense = (kf_sense){KF_LABEL, last, line, true};
    } else if (sense.kind == KF_LABEL && phrase->has_part && kf_ends_with(whole.letters, ",g")) {
        sense.kind = KF_MENTION; // a row's name
    }
    return sense;
}

kf_sense kf_sense_of_comment(kf_span comment, long line) {
    kf_phrase phrase = {0};
    kf_add_text(&phrase, kf_trimmed(comment, "/* \t"));
    kf_sense sense = kf_sense_of(&phrase, false, line);
    // In "#,lock,key" the mark starts no comment. It heads a column, parted as the others are.
    bool is_header = sense.kind >= KF_UNCLEAR && comment.text[0] == '#' &&
                     (phrase.joint ? phrase.letters[0] == ',' : comment.text[2] == ' ');
    if (is_header ||
        (sense.kind == KF_LABEL && kf_holds_only(phrase.letters, "KL:=-,") && !phrase.has_part)) {
        return sense;
    }
    sense.kind = kf_names_grid(sense) && !strstr(phrase.letters, "ww") ? KF_REMARK : KF_SILENT;
    return sense;
}
