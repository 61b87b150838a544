// These are guesses from the text, and serve only to explain a verdict. No one compiler could be
// asked: there are four languages, and gcc may stand in for clang.
#include "check/languages/findings.h"

#include "check/languages/scan.h"

#include <string.h>

// Each pattern is about the name at its @. Above it is code that it matches, for `n` or `key`.
#define MENTION "\\b@\\b"
// cin >> m >> n    scanf("%d", &n)    n = in.nextInt()    n = readln().toInt()
#define READ_FROM_INPUT "cin.*>> *@\\b|scanf.*& *@\\b|\\b@ *=[^=;]*\\b(next[A-Z]|read(Line|ln))"
// int n    val n
#define DECLARED_ALONE "\\b(int|val|var) +@\\b"
// int m, n;    var n = 0
#define DECLARED_AS_NUMBER "\\b(int|var)\\b[^();]*\\b@ *([,;=]|$)"
// n = key.length, but not the n = 0 that it starts with
#define GIVEN_A_VALUE "\\b@ *= *[^=0 ]"
// (int m, int n)    n: Int
#define NUMBER_PARAMETER "\\([^()]*\\bint +@ *[,)]|\\b@ *: *Int"
// auto key    Grid &key    int[][] key    vector<int> key    key: Array
#define TYPE "(\\b(int|bool|auto|val|var|[[:upper:]][[:alnum:]]*)\\b|\\[\\]|[^ -]>)"
#define DECLARED TYPE " *[&*]? *\\b@\\b|\\b@ *: *Array"
// key = other    key[0][1] = 1
#define ASSIGNED "\\b@(\\[[^]]*\\])* *=[^=]"
// this.key = key    this->key = key    ::key = key
#define ASSIGNED_PAST_A_LOCAL "(this *(\\.|->)|::) *@ *=[^=]"

// What follows and precedes the = of an example: a row of three or more zeros and ones, with more
// to come; and key[3][3], or key: Grid.
#define START_OF_GRID "^[^;=,]{0,80}[{(] *[01]( *, *[01]){2,} *[})] *,"
#define END_OF_DECLARATION "([[:alnum:]_]+) *(\\[[^]]*\\] *)*(:[^:=]*)?$"

static bool is_input_global(const char *name, const char *main_body, const char *rest) {
    if (!kf_match_end(READ_FROM_INPUT, name, main_body) ||
        kf_match_end(DECLARED_ALONE, name, main_body)) {
        return false;
    }
    const char *past_declaration = kf_match_end(MENTION, name, rest);
    return past_declaration && kf_match_end(MENTION, name, past_declaration) &&
           kf_match_end(DECLARED_AS_NUMBER, name, rest) &&
           !kf_match_end(GIVEN_A_VALUE "|" NUMBER_PARAMETER, name, rest);
}

static void add_name(GString *list, const char *name) {
    if (!kf_match_end(MENTION, name, list->str)) {
        kf_list_item(list, name);
    }
}

// Leaves a declaration in the code, and returns the body, to be freed.
static char *take_out_main(char *code) {
    char *body = (char *)kf_match_end(KF_C_LIKE_DEFINITION, "main", code);
    if (!body) {
        return g_strdup("");
    }
    char *taken = g_strndup(body, (size_t)(kf_past_brackets(body - 1) - body));
    memset(body, ' ', strlen(taken));
    body[-1] = ';';
    return taken;
}

static void list_input_globals(GString *list, const char *main_body, const char *rest) {
    enum { MOST_LOOKED_AT = 500 };
    g_autoptr(GPtrArray) names = kf_names_in(main_body);
    for (guint i = 0; i < MIN(names->len, MOST_LOOKED_AT); i++) {
        if (is_input_global(names->pdata[i], main_body, rest)) {
            add_name(list, names->pdata[i]);
        }
    }
}

// Does some function use the name without declaring it, while none sets that global?
static bool is_only_read(const char *name, const char *code) {
    bool is_read = false;
    bool is_set = kf_match_end(ASSIGNED_PAST_A_LOCAL, name, code);
    for (const char *at = code, *body;
         (body = kf_match_end(KF_C_LIKE_DEFINITION, "[[:alnum:]_]+", at));) {
        const char *parameters = memrchr(at, '(', (size_t)(body - at));
        at = kf_past_brackets(body - 1);
        g_autofree char *function = g_strndup(parameters, (size_t)(at - parameters));
        if (!kf_match_end(DECLARED, name, function)) {
            is_read = is_read || kf_match_end(MENTION, name, function);
            is_set = is_set || kf_match_end(ASSIGNED, name, function);
        }
    }
    return is_read && !is_set;
}

// The name to which this = gives a grid, to be freed; or NULL.
static char *name_of_grid(const char *code, const char *equals) {
    enum { LONGEST_DECLARATION = 200, ENOUGH_OF_VALUE = 300 };
    g_autofree char *value = g_strdelimit(g_strndup(equals + 1, ENOUGH_OF_VALUE), "\n", ' ');
    if (!strpbrk(value, "{(") || !kf_match_end(START_OF_GRID, "", value)) {
        return NULL;
    }
    const char *start = equals;
    while (start > code && equals - start < LONGEST_DECLARATION && start[-1] != '\n') {
        start--;
    }
    g_autofree char *declaration = g_strndup(start, (size_t)(equals - start));
    return kf_captured(END_OF_DECLARATION, declaration);
}

void kf_scan_globals(kf_solution *solution) {
    g_autofree char *code = kf_bare_code(solution->language, solution->source);
    g_autofree char *main_body = take_out_main(code);
    g_autoptr(GString) inputs = g_string_new(NULL);
    g_autoptr(GString) examples = g_string_new(NULL);
    list_input_globals(inputs, main_body, code);
    for (const char *equals = strchr(code, '='); equals; equals = strchr(equals + 1, '=')) {
        g_autofree char *name = name_of_grid(code, equals);
        if (name && is_only_read(name, code)) {
            add_name(examples, name);
        }
    }
    kf_findings *found = &solution->findings;
    found->input_globals = inputs->len ? kf_keep_message(solution, "%s", inputs->str) : NULL;
    found->example_globals = examples->len ? kf_keep_message(solution, "%s", examples->str) : NULL;
}

static int count_of(char wanted, const char *start, const char *end) {
    int count = 0;
    for (const char *at = start; at < end; at++) {
        count += *at == wanted;
    }
    return count;
}

// Two in one scope are overloads, or one is under #if. Which is called is then not known.
void kf_scan_definitions(kf_solution *solution, const char *entry) {
    g_autofree char *code = kf_bare_code(solution->language, solution->source);
    const char *dot = strrchr(entry, '.');
    const char *name = dot ? dot + 1 : entry;
    const char *scope = code;
    const char *scope_end = code + strlen(code);
    if (dot) {
        g_autofree char *owner = g_strndup(entry, (size_t)(dot - entry));
        scope = kf_match_end("\\b(class|struct|object) +@\\b([^;{]|\n)*\\{", owner, code);
        scope_end = scope ? kf_past_brackets(scope - 1) : NULL;
    }
    kf_findings *found = &solution->findings;
    int in_scope = 0;
    for (const char *at = code;
         scope && (at = kf_match_end(solution->language->entry, name, at));) {
        const char *end = kf_past_brackets(at - 1);
        if (count_of(',', at, end) != 1 || end[strspn(end, " \t\n")] == ';') {
            continue; // it does not take two arguments, or is only declared
        }
        found->definitions++;
        if (at > scope && at < scope_end && count_of('{', scope, at) == count_of('}', scope, at)) {
            in_scope++;
            found->checked_line = 1 + count_of('\n', code, at);
        }
    }
    if (in_scope != 1) {
        found->definitions = 0;
    }
    found->entry = kf_keep_message(solution, "%s", name);
}
