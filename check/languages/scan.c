#include "check/languages/scan.h"

#include <ctype.h>
#include <regex.h>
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

// Blanks the inside of the string that opens at `at`, and returns what follows it.
static char *blank_string(char *at) {
    char quote = *at++;
    bool escaped = false;
    while (*at && *at != '\n' && (escaped || *at != quote)) {
        escaped = !escaped && *at == '\\';
        *at++ = ' ';
    }
    return *at == quote ? at + 1 : at;
}

char *kf_bare_code(const kf_language *language, const char *source) {
    char *code = memcpy(kf_allocate(strlen(source) + 1, 1), source, strlen(source));
    for (char *at = code; *at;) {
        char *end = past_comment(language, at);
        if (end > at) {
            for (; at < end; at++) {
                if (*at != '\n') {
                    *at = ' ';
                }
            }
        } else if (*at == '"' || *at == '\'') {
            at = blank_string(at);
        } else {
            at++;
        }
    }
    return code;
}

static bool match(const char *pattern, const char *text, regmatch_t groups[2]) {
    if (kf_interrupted()) { // all long work on a source is matching, and this cuts it short
        return false;
    }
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
        if (*at == '@') {
            kf_append(&filled, "%s", name);
        } else {
            kf_append(&filled, "%c", *at);
        }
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
            memcpy(name->text, start, length);
            name->text[length] = '\0';
            return true;
        }
        if (length == 0) {
            ++*at;
        }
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
        if (strchr("([{", *open)) {
            depth++;
        } else if (strchr(")]}", *open)) {
            depth--;
        }
        if (depth <= 0) {
            return open + 1;
        }
    }
    return open;
}
