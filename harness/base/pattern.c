#include "base/pattern.h"

const GRegex *kf_regex(const char *pattern) {
    static GHashTable *compiled;
    compiled = compiled ? compiled : g_hash_table_new(g_str_hash, g_str_equal);
    GRegex *regex = g_hash_table_lookup(compiled, pattern);
    if (!regex) {
        regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);
        g_hash_table_insert(compiled, g_strdup(pattern), regex);
    }
    return regex;
}

bool kf_matches(const char *pattern, const char *text) {
    return g_regex_match(kf_regex(pattern), text, 0, NULL);
}

const char *kf_first_group(const char *pattern, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    bool found = g_regex_match(kf_regex(pattern), text, 0, &match);
    g_autofree char *group = found ? g_match_info_fetch(match, 1) : NULL;
    return g_intern_string(group ? group : "");
}

char *kf_replaced(const char *pattern, const char *text, const char *replacement) {
    g_autoptr(GError) error = NULL;
    char *result = g_regex_replace_literal(kf_regex(pattern), text, -1, 0, replacement, 0, &error);
    if (!result) {
        kf_die("cannot search a text: %s", error->message);
    }
    return result;
}
