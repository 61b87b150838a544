#include "check/languages/scan.h"

#include <regex.h>
#include <string.h>

static char *past(char *from, const char *end) {
    char *at = strstr(from, end);
    return at ? at + strlen(end) : from + strlen(from);
}

// Just past the comment that starts here, or `at` itself. A string in triple quotes counts as one.
static char *past_comment(const kf_language *language, char *at) {
    if (g_str_has_prefix(at, language->hash_comments ? "#" : "//")) {
        return strchrnul(at, '\n');
    }
    if (!language->hash_comments && g_str_has_prefix(at, "/*")) {
        return past(at + 2, "*/");
    }
    if (g_str_has_prefix(at, "\"\"\"") || g_str_has_prefix(at, "'''")) {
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
    char *code = g_strdup(source);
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
    g_autoptr(GString) filled = g_string_new(pattern);
    if ((unsigned char)*name >= 0x80) { // a word boundary is not seen beside such a letter
        g_string_replace(filled, "\\b@", "@", 0);
    }
    g_string_replace(filled, "@", name, 0);
    regmatch_t groups[2];
    return match(filled->str, text, groups) ? text + groups[0].rm_eo : NULL;
}

char *kf_captured(const char *pattern, const char *text) {
    regmatch_t groups[2];
    return match(pattern, text, groups)
               ? g_strndup(text + groups[1].rm_so, (size_t)(groups[1].rm_eo - groups[1].rm_so))
               : NULL;
}

static bool is_name_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

enum { LONGEST_NAME = 200 };

GPtrArray *kf_names_in(const char *code) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = code; *at;) {
        size_t length = 0;
        while (is_name_byte(at[length])) {
            length++;
        }
        if (length && length <= LONGEST_NAME && !g_ascii_isdigit(*at)) {
            g_ptr_array_add(names, g_strndup(at, length));
        }
        at += MAX(length, 1);
    }
    return names;
}

bool kf_is_entry_name(const char *text) {
    const char *at = text;
    while (is_name_byte(*at) || (*at == '.' && at > text && is_name_byte(at[1]))) {
        at++;
    }
    return !*at && at > text && at - text <= LONGEST_NAME && !g_ascii_isdigit(*text);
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
