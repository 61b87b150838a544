#include "scan.h"

#include "languages.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

static char *past(char *from, const char *end) {
    char *at = strstr(from, end);
    return at ? at + strlen(end) : from + strlen(from);
}

// Just past the comment that starts here, or `at` itself. A string in triple quotes counts as one.
static char *past_comment(const kf_language *language, char *at) {
    if (kf_starts_with(at, language->hash_comments ? "#" : "//")) {
        return strchrnul(at, '\n');
    }
    if (!language->hash_comments && kf_starts_with(at, "/*")) {
        return past(at + 2, "*/");
    }
    if (kf_starts_with(at, "\"\"\"") || kf_starts_with(at, "'''")) {
        return past(at + 3, *at == '"' ? "\"\"\"" : "'''");
    }
    return at;
}

char *kf_bare_code(const kf_language *language, const char *source) {
    char *code = memcpy(kf_allocate(strlen(source) + 1, 1), source, strlen(source));
    for (char *at = code; *at;) {
        char *end = past_comment(language, at);
        if (end > at) {
            for (; at < end; at++) {
                *at = *at == '\n' ? '\n' : ' ';
            }
        } else if (*at == '"' || *at == '\'') {
            char quote = *at++;
            for (bool escaped = false; *at && *at != '\n' && (escaped || *at != quote);
                 *at++ = ' ') {
                escaped = !escaped && *at == '\\';
            }
            at += *at == quote;
        } else {
            at++;
        }
    }
    return code;
}

static bool match(const char *pattern, const char *text, regmatch_t groups[2]) {
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE) != 0) {
        kf_die("cannot compile the pattern %s", pattern);
    }
    bool found = regexec(&regex, text, 2, groups, 0) == 0;
    regfree(&regex);
    return found;
}

const char *kf_match_end(const char *pattern, const char *name, const char *text) {
    kf_text filled = {0};
    for (const char *at = pattern; *at; at++) {
        // A word boundary is not seen beside a letter outside ASCII.
        if (kf_starts_with(at, "\\b@") && (unsigned char)*name >= 0x80) {
            at += 2;
        }
        kf_append(&filled, "%s", *at == '@' ? name : (char[]){*at, '\0'});
    }
    regmatch_t groups[2];
    return match(filled.text, text, groups) ? text + groups[0].rm_eo : NULL;
}

kf_text kf_captured(const char *pattern, const char *text) {
    regmatch_t groups[2];
    kf_text found = {0};
    if (match(pattern, text, groups)) {
        kf_append(&found, "%.*s", (int)(groups[1].rm_eo - groups[1].rm_so), text + groups[1].rm_so);
    }
    return found;
}

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

enum { LONGEST_NAME = 200 };

bool kf_next_name(const char **at, kf_text *name) {
    while (**at) {
        const char *start = *at;
        while (is_name_byte(**at)) {
            ++*at;
        }
        size_t length = (size_t)(*at - start);
        if (length && length <= LONGEST_NAME && !isdigit((unsigned char)*start)) {
            *(char *)mempcpy(name->text, start, length) = '\0';
            return true;
        }
        *at += length == 0;
    }
    return false;
}

bool kf_is_entry_name(const char *text) {
    const char *at = text;
    while (is_name_byte(*at) || (*at == '.' && at > text && is_name_byte(at[1]))) {
        at++;
    }
    return !*at && at > text && at - text <= LONGEST_NAME && !isdigit((unsigned char)*text);
}

const char *kf_past_brackets(const char *open) {
    int depth = 0;
    for (; *open; open++) {
        depth += (strchr("([{", *open) != NULL) - (strchr(")]}", *open) != NULL);
        if (depth <= 0) {
            return open + 1;
        }
    }
    return open;
}

static bool is_input_global(const char *name, const char *main_code, const char *rest) {
    static const char read[] =
        "cin.*>> *@\\b|scanf.*& *@\\b|\\b@ *=[^=;]*\\b(next[A-Z]|read(Line|ln))";
    static const char local[] = "\\b(int|val|var) +@\\b";
    static const char number[] = "\\b(int|var)\\b[^();]*\\b@ *([,;=]|$)";
    // An assignment, unless of a starting 0; or a parameter.
    static const char set[] = "\\b@ *= *[^=0 ]|\\([^()]*\\bint +@ *[,)]|\\b@ *: *Int";
    if (!kf_match_end(read, name, main_code) || kf_match_end(local, name, main_code)) {
        return false;
    }
    const char *first = kf_match_end("\\b@\\b", name, rest);
    bool is_used = first && kf_match_end("\\b@\\b", name, first); // as well as declared
    return is_used && kf_match_end(number, name, rest) && !kf_match_end(set, name, rest);
}

kf_text kf_input_globals(const kf_language *language, const char *source) {
    kf_text names = {0};
    char *rest = kf_bare_code(language, source);
    const char *body = kf_match_end(KF_C_LIKE_DEFINITION, "main", rest);
    if (body) {
        size_t length = (size_t)(kf_past_brackets(body - 1) - body);
        char *main_code = memcpy(kf_allocate(length + 1, 1), body, length);
        memset(rest + (body - rest), ' ', length);
        kf_text name;
        int looked_at = 0;
        for (const char *at = main_code; looked_at++ < 500 && kf_next_name(&at, &name);) {
            if (is_input_global(name.text, main_code, rest) &&
                !kf_match_end("\\b@\\b", name.text, names.text)) {
                kf_append(&names, "%s%s", names.text[0] ? ", " : "", name.text);
            }
        }
        free(main_code);
    }
    free(rest);
    return names;
}
