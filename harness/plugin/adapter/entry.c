#include "plugin/adapter/entry.h"

#include "base/pattern.h"
#include "plugin/adapter/unit.h"

#include <string.h>

#define LETTER "[\\w\\x80-\\xff]"
#define COMMENT "//.*|/\\*[\\s\\S]*?\\*/"
#define STRING "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)'"
#define DIRECTIVE "^[ \\t]*#(?:.*\\\\\\n)*.*"

#define ALIAS_OF_GRID                                                                              \
    "(?|typedef[\\w\\s]*\\bkf_grid\\b[^;]*?(\\w+)\\s*;|using\\s+(\\w+)\\s*=[\\w\\s]*\\bkf_"        \
    "grid\\b)"

// What follows the name of a function that is being defined. Its group is the parameters.
#define DEFINITION "\\s*\\(((?:[^(){};]++|\\([^(){};]*\\))*+)\\)[^(){};=,]*\\{"

static const char *stem_of(const char *path) {
    const char *name = basename(path);
    const char *ending = strrchr(name, '.');
    return ending ? kf_intern("%.*s", (int)(ending - name), name) : name;
}

const char *kf_identifier_of(const char *text) {
    enum { LONGEST = 128 };
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) identifier = g_string_new("");
    for (const char *at = valid; *at && identifier->len < LONGEST; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(identifier, g_unichar_isalnum(letter) ? letter : '_');
    }
    return g_intern_string(identifier->str);
}

const char *kf_entry_named_after(const char *path) {
    return kf_intern("kf_%s", kf_identifier_of(stem_of(path)));
}

bool kf_is_named_after(const char *function, const char *path) {
    return g_str_equal(function, kf_entry_named_after(path)) ||
           (g_str_equal(function, KF_SOLUTION) && g_str_equal(stem_of(path), KF_SOLUTION));
}

// Without its comments, strings and directives. To be freed.
static char *bare(const char *code) {
    return kf_replaced(COMMENT "|" STRING "|" DIRECTIVE, code, " ");
}

typedef struct {
    const char *specifiers, *name, *parameters;
    int depth; // in braces
} definition;

// Of the functions whose names match the pattern, in bare code.
static GArray *definitions_in(const char *text, const char *names) {
    const GRegex *regex = kf_regex(kf_intern("(?<!" LETTER ")(%s)" DEFINITION, names));
    GArray *found = g_array_new(false, false, sizeof(definition));
    g_autoptr(GMatchInfo) match = NULL;
    int at = 0;
    int depth = 0;
    int statement = 0; // where the latest starts
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        for (; at < start; at++) {
            depth += (text[at] == '{') - (text[at] == '}');
            statement = strchr(";{}", text[at]) ? at + 1 : statement;
        }
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        definition one = {kf_intern("%.*s", start - statement, text + statement),
                          g_intern_string(groups[1]), g_intern_string(groups[2]), depth};
        g_array_append_val(found, one);
    }
    return found;
}

// A likely helper counts only where there is nothing better.
typedef enum { OWN_CHECK, OWN_SOLUTION, SOLUTION, OTHER_CHECK, LIKELY_HELPER, NO_CHECK } rank;

// `grid` is a pattern for the names of that type.
static rank rank_of(const definition *function, const char *path, const char *grid) {
    bool is_own = kf_is_named_after(function->name, path);
    if (g_str_equal(function->name, KF_SOLUTION)) {
        bool takes_no_grids =
            kf_matches("\\A([^,]*\\z|\\s*int\\s+\\w+\\s*,)", function->parameters);
        return takes_no_grids ? LIKELY_HELPER : is_own ? OWN_SOLUTION : SOLUTION;
    }
    if (is_own) {
        return OWN_CHECK;
    }
    if (!kf_matches(kf_intern("\\A[^,]*%s[^,]*,[^,]*%s[^,]*\\z", grid, grid),
                    function->parameters) ||
        !kf_matches("\\b(bool|_Bool|int|auto)\\b", function->specifiers)) {
        return NO_CHECK;
    }
    return kf_matches("\\bstatic\\b", function->specifiers) ? LIKELY_HELPER : OTHER_CHECK;
}

static void add_once(GPtrArray *names, const char *name) {
    if (!g_ptr_array_find(names, name, NULL)) {
        g_ptr_array_add(names, (char *)name);
    }
}

GPtrArray *kf_checks_in(const char *code, const char *path) {
    g_autofree char *text = bare(code);
    const char *alias = kf_first_group(ALIAS_OF_GRID, text);
    const char *grid = kf_intern("\\b(kf_grid|%s)\\b", *alias ? alias : "kf_grid");
    g_autoptr(GArray) functions =
        definitions_in(text, "(?!" KF_CALLER ")kf_" LETTER "+|" KF_SOLUTION);
    GPtrArray *checks = g_ptr_array_new_null_terminated(1, NULL, true);
    for (rank wanted = 0; wanted < (checks->len ? LIKELY_HELPER : NO_CHECK); wanted++) {
        for (guint i = 0; i < functions->len; i++) {
            const definition *function = &g_array_index(functions, definition, i);
            if (rank_of(function, path, grid) == wanted) {
                add_once(checks, function->name);
            }
        }
    }
    return checks;
}

const char *kf_functions_in(const char *code) {
    g_autofree char *text = bare(code);
    g_autoptr(GArray) functions =
        definitions_in(text, "(?!(?:if|for|while|switch|catch|constexpr|noexcept)\\b)" LETTER "+");
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
    for (guint i = 0; i < functions->len; i++) {
        add_once(names, g_array_index(functions, definition, i).name);
    }
    g_autofree char *list = g_strjoinv(", ", (GStrv)names->pdata);
    return g_intern_string(list);
}

bool kf_mentions(const char *code, const char *name) {
    g_autofree char *text = kf_replaced(COMMENT "|" STRING, code, " ");
    return kf_matches(kf_intern("\\b\\Q%s\\E\\b", name), text);
}

const char *kf_with_its_class(const char *function, const char *code) {
    g_autofree char *text = bare(code);
    g_autoptr(GArray) all = definitions_in(text, kf_intern("\\Q%s\\E", function));
    bool is_method = kf_matches("^(?:class|struct) +Solution\\b", text) && !strchr(function, '.');
    for (guint i = 0; i < all->len; i++) {
        const definition *one = &g_array_index(all, definition, i);
        is_method &= one->depth > 0 || kf_matches("::\\s*\\z", one->specifiers);
    }
    return is_method ? kf_intern("Solution.%s", function) : function;
}

kf_isa kf_isa_of_file(const char *path, const char *code, const char *check) {
    kf_isa isa = kf_isa_of(stem_of(path), code);
    return *isa.flags ? isa : kf_isa_of(check, "");
}
