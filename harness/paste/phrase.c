#include "paste/phrase.h"

#include "base/array.h"
#include "paste/tokens.h"

#include <regex.h>

#define NAME "[KL]y?"
#define TEXT "[^KL]*"
#define COMMA ",([^KL=]*,)?" // with any other columns
#define GRID "g$"            // a phrase ends in g if it leads to a grid,
#define END "z$"             // and else in z

// The first rule that matches decides. A phrase that matches none is a sentence, and is silent.
static const struct {
    kf_sense_kind kind;
    const char *pattern, *example;
} grammar[] = {
    {KF_UNCLEAR, "T[=&]|T.*o", "lock and key, in that order"},
    {KF_UNCLEAR, "^([^=w]*|.*[:,])L(y?-K|y&K|yK[^y])", "lock/key"},
    {KF_UNCLEAR, "=.*Ly?,K.*" END "|Ly?,K.*=.*" END, "lock, key = case"},
    {KF_LIST, "^(" TEXT "[,:=])?" NAME ":?(" COMMA ")?" NAME "([,:=a]" TEXT ")?.$", "id|lock|key"},
    {KF_LIST, "^(" TEXT ",)?" NAME "," NAME "w" GRID, "for lock, key in enumerate("},
    {KF_LIST, "^(" TEXT ",)?" NAME "w" COMMA NAME "w(," TEXT ")?" END, "lock shape, key shape"},
    {KF_UNCLEAR, "^[^K>]*(L[^K>]*<.*K|<[^K]*L.*K|L.*K[^>]*<)", "the lock, then the key"},
    {KF_UNCLEAR, "^[^L<]*(K[^L<]*>.*L|K.*L[^>]*<.$)", "the key after the lock"},
    {KF_LABEL, NAME "([:=][^KL,]*,?)?" GRID, "Test 1: lock = np.array("},
    {KF_LABEL, "^" TEXT NAME ":" END, "This is the lock:"},
    {KF_LABEL, "^[,:=<>&]*" NAME "[,:=]*.$", "Lock grid (N×N)"},
    // Headers that name one role only, and not in its place. Their label clashes with itself.
    {KF_LABEL, "^(" TEXT "[wn],K[^L]*|[^L]*K[^L]*,[^L]*K[^L]*)" END, "piece,key"},
    {KF_LABEL, "^(" TEXT ",)?Ly?," TEXT "w" TEXT END, "lock,piece"},
    {KF_UNCLEAR, "^[^K>]*(L[^K>]*<|<[^K]*L)[^K]*$|^[^L<]*K[^L<]*>", "lock first"},
    {KF_MENTION, "^[^K]*L[^K]*$|^[^L]*K[^L]*$", "Lock puzzle"},
    {KF_SILENT, "^" TEXT "Ly?:?n" TEXT "Ky?:?n" TEXT END, "lock size: 4, key size: 3"},
    {KF_SILENT, "=.*" END, "n = lock.length + key.length"},
    {KF_UNCLEAR, "L[^K]*,.*K|^[^K]*Ly?K|" NAME "," NAME "," NAME, "lock with holes, key to try"},
    {KF_UNCLEAR, "^Ly?wKy?wa?" END, "lock(bumps) key(bumps)"},
    {KF_UNCLEAR, "^[^K]*L.*K(.*[^,])?" GRID, "lock with key from"},
};

static kf_sense_kind kind_of(const char *letters) {
    static regex_t rules[KF_COUNT(grammar)];
    static bool is_compiled[KF_COUNT(grammar)];
    for (int i = 0; i < KF_COUNT(grammar); i++) {
        if (!is_compiled[i] &&
            regcomp(&rules[i], grammar[i].pattern, REG_EXTENDED | REG_NOSUB) != 0) {
            kf_die("cannot compile the rule for \"%s\"", grammar[i].example);
        }
        is_compiled[i] = true;
        if (regexec(&rules[i], letters, 0, NULL, 0) == 0) {
            return grammar[i].kind;
        }
    }
    return KF_SILENT;
}

// A type or a mark counts only right after a label, and a mark only if another label follows. Any
// run of other words is two at most.
static void add_letter(kf_phrase *phrase, char letter) {
    char *letters = phrase->letters;
    if (strlen(letters) + 2 == sizeof phrase->letters) { // too long to be understood
        stpcpy(letters, strpbrk(letters, "KL") ? "To" : "w");
    }
    char *end = strchr(letters, '\0');
    char *label = strrchr(letters, letter == KF_KEY ? KF_LOCK : KF_KEY);
    bool is_label = letter == KF_KEY || letter == KF_LOCK;
    if (is_label && label && strchr(label, '&') && kf_holds_only(label + 1, ",&")) {
        stpcpy(label, letter == KF_KEY ? "T" : "w");
        return;
    }
    const char *same = strrchr(letters, letter);
    if (is_label && same && kf_holds_only(same + 1, "y-")) { // 자물쇠 (lock)
        letters[same + 1 - letters] = '\0';
        return;
    }
    if (!is_label && g_str_has_suffix(letters, "-")) {
        *--end = '\0';
    }
    const char *before = end > letters ? end - 1 : " ";
    bool is_kept = letter == 'w' ? !g_str_has_suffix(letters, "ww") : letter != *before;
    if (is_kept && (!strchr("y-", letter) || strchr("KLy", *before))) {
        end[0] = letter;
        end[1] = '\0';
    }
}

void kf_add_letters(kf_phrase *phrase, const char *letters) {
    for (; *letters; phrase->last = *letters++) {
        phrase->is_plural |= *letters == 's';
        phrase->has_part |= *letters == '_';
        if (*letters == '0' && kf_among(phrase->last, ":=") && !letters[1]) {
            add_letter(phrase, 'n'); // lock = 3
        } else if (!strchr("se0_", *letters)) {
            add_letter(phrase, *letters);
        }
    }
}

void kf_add_text(kf_phrase *phrase, kf_span text) {
    while (text.length) {
        kf_span token = {text.text, kf_token_length(text)};
        kf_add_letters(phrase, kf_letters_of(token).text);
        if (!phrase->joint && kf_among(token.text[0], ",;|\t")) {
            phrase->joint = token.text[0];
        }
        text = kf_after(text, token.length);
    }
}

// Is it a label that has its column to itself? The letters have their last, g or z.
static bool is_bare(const char *letters, const char *label) {
    return (label == letters || label[-1] == ',') && strchr(",z", label[1 + (label[1] == 'y')]);
}

// Beside the columns "key" and "lock", one such as "key size" holds no grid.
static void drop_other_columns(char *letters) {
    bool has_bare[2] = {false};
    for (const char *at = strpbrk(letters, "KL"); at; at = strpbrk(at + 1, "KL")) {
        has_bare[*at == KF_LOCK] |= is_bare(letters, at);
    }
    for (char *at = strpbrk(letters, "KL"); at && has_bare[0] && has_bare[1];
         at = strpbrk(at + 1, "KL")) {
        *at = is_bare(letters, at) ? *at : 'w';
    }
}

kf_sense kf_sense_of(const kf_phrase *phrase, bool leads, long line) {
    if (!strpbrk(phrase->letters, "KLT")) { // the judge's console puts the key first
        bool is_console = leads && strchr(phrase->letters, 'c');
        return (kf_sense){is_console ? KF_LIST : KF_SILENT, KF_KEY, .line = line};
    }
    kf_phrase whole = *phrase;
    add_letter(&whole, leads ? 'g' : 'z');
    drop_other_columns(whole.letters);
    const char *key = strrchr(whole.letters, KF_KEY);
    const char *lock = strrchr(whole.letters, KF_LOCK);
    int last = !key || (lock && lock > key) ? KF_LOCK : KF_KEY;
    kf_sense sense = {kind_of(whole.letters), last, line, phrase->is_plural};
    if (sense.kind == KF_LIST && phrase->joint == ';' && strchr(whole.letters, '=')) {
        sense.kind = KF_LABEL; // Grid lock; Grid key =
    } else if (sense.kind == KF_LIST && key && lock) {
        sense.role = kf_other_role(last);
    } else if (sense.kind == KF_LIST || (sense.kind == KF_MENTION && sense.is_plural && !leads) ||
               (sense.kind == KF_LABEL && phrase->joint && strpbrk(whole.letters, "wn") &&
                !leads)) {
        sense = (kf_sense){KF_LABEL, last, line, true}; // key1,key2    Test keys    id,key
    } else if (sense.kind == KF_LABEL && phrase->has_part &&
               g_str_has_suffix(whole.letters, ",g")) {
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
    bool is_label =
        sense.kind == KF_LABEL && kf_holds_only(phrase.letters, "KLy:=-,") && !phrase.has_part;
    if (!is_header && !is_label) {
        sense.kind = kf_names_grid(sense) && !strstr(phrase.letters, "ww") ? KF_REMARK : KF_SILENT;
    }
    return sense;
}
