#include "plugin/adapter/entry.h"

#include "base/pattern.h"
#include "plugin/adapter/unit.h"

#include <string.h>

#define LETTER "[\\w\\x80-\\xff]"
#define COMMENT "//.*|/\\*[\\s\\S]*?\\*/"
#define STRING "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)'"
#define DIRECTIVE "^[ \\t]*#(?:.*\\\\\\n)*.*"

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
} definition;

// Of the functions whose names match the pattern.
static GArray *definitions_in(const char *code, const char *names) {
    g_autofree char *text = bare(code);
    const GRegex *regex = kf_regex(kf_intern("(?<!" LETTER ")(%s)" DEFINITION, names));
    GArray *found = g_array_new(false, false, sizeof(definition));
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        int end = 0;
        g_match_info_fetch_pos(match, 0, &end, NULL);
        int start = end;
        while (start > 0 && !strchr(";{}", text[start - 1])) {
            start--;
        }
        definition one = {kf_intern("%.*s", end - start, text + start), g_intern_string(groups[1]),
                          g_intern_string(groups[2])};
        g_array_append_val(found, one);
    }
    return found;
}

typedef enum { OWN_CHECK, OWN_SOLUTION, SOLUTION, OTHER_CHECK, STATIC_CHECK, NO_CHECK } rank;

static rank rank_of(const definition *function, const char *path) {
    bool is_own = kf_is_named_after(function->name, path);
    if (g_str_equal(function->name, KF_SOLUTION)) {
        return is_own ? OWN_SOLUTION : SOLUTION;
    }
    if (is_own) {
        return OWN_CHECK;
    }
    if (!kf_matches("^[^,]*kf_grid[^,]*,[^,]*kf_grid[^,]*\\z", function->parameters) ||
        !kf_matches("\\b(bool|_Bool|int|auto)\\b", function->specifiers)) {
        return NO_CHECK;
    }
    return kf_matches("\\bstatic\\b", function->specifiers) ? STATIC_CHECK : OTHER_CHECK;
}

static void add_once(GPtrArray *names, const char *name) {
    if (!g_ptr_array_find(names, name, NULL)) {
        g_ptr_array_add(names, (char *)name);
    }
}

GPtrArray *kf_checks_in(const char *code, const char *path) {
    g_autoptr(GArray) functions =
        definitions_in(code, "(?!" KF_CALLER ")kf_" LETTER "+|" KF_SOLUTION);
    GPtrArray *checks = g_ptr_array_new_null_terminated(1, NULL, true);
    for (rank wanted = 0; wanted < (checks->len ? STATIC_CHECK : NO_CHECK); wanted++) {
        for (guint i = 0; i < functions->len; i++) {
            const definition *function = &g_array_index(functions, definition, i);
            if (rank_of(function, path) == wanted) {
                add_once(checks, function->name);
            }
        }
    }
    return checks;
}

const char *kf_functions_in(const char *code) {
    g_autoptr(GArray) functions =
        definitions_in(code, "(?!(?:if|for|while|switch|catch|constexpr)\\b)" LETTER "+");
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
    for (guint i = 0; i < functions->len; i++) {
        add_once(names, g_array_index(functions, definition, i).name);
    }
    g_autofree char *list = g_strjoinv(", ", (GStrv)names->pdata);
    return g_intern_string(list);
}

const char *kf_with_its_class(const char *function, const char *code) {
    g_autofree char *text = bare(code);
    bool has_class = kf_matches("^(?:class|struct) +Solution\\b", text) && !strchr(function, '.');
    return has_class ? kf_intern("Solution.%s", function) : function;
}

kf_isa kf_isa_of_file(const char *path, const char *code, const char *check) {
    kf_isa isa = kf_isa_of(stem_of(path), code);
    return *isa.flags ? isa : kf_isa_of(check, "");
}
