#include "check/languages/findings.h"

#include "check/languages/scan.h"

#include <stdlib.h>
#include <string.h>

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

static void add_name(kf_text *names, const char *name) {
    if (!kf_match_end("\\b@\\b", name, names->text)) {
        kf_add_to_list(names, name);
    }
}

static char *copy_of(const char *start, const char *end) {
    return memcpy(kf_allocate((size_t)(end - start) + 1, 1), start, (size_t)(end - start));
}

// It takes the body of `main` out of the code.
static kf_text input_globals(char *code) {
    kf_text names = {0};
    const char *body = kf_match_end(KF_C_LIKE_DEFINITION, "main", code);
    if (body) {
        char *main_code = copy_of(body, kf_past_brackets(body - 1));
        memset(code + (body - code), ' ', strlen(main_code));
        code[body - code - 1] = ';'; // its closing brace has gone too
        kf_text name;
        int looked_at = 0;
        for (const char *at = main_code; looked_at++ < 500 && kf_next_name(&at, &name);) {
            if (is_input_global(name.text, main_code, code)) {
                add_name(&names, name.text);
            }
        }
        free(main_code);
    }
    return names;
}

// Does some function use the name without declaring it, while none sets that global?
static bool is_only_read(const char *name, const char *code) {
    static const char declares[] = "(\\b(int|bool|auto|val|var|[[:upper:]][[:alnum:]]*)\\b|\\[\\]|["
                                   "^ -]>) *[&*]? *\\b@\\b|\\b@ *: *Array";
    bool is_read = false;
    bool is_set = kf_match_end("(this *(\\.|->)|::) *@ *=[^=]", name, code);
    for (const char *at = code, *body;
         (body = kf_match_end(KF_C_LIKE_DEFINITION, "[[:alnum:]_]+", at));) {
        const char *parameters = memrchr(at, '(', (size_t)(body - at));
        at = kf_past_brackets(body - 1);
        char *function = copy_of(parameters, at);
        if (!kf_match_end(declares, name, function)) {
            is_read = is_read || kf_match_end("\\b@\\b", name, function);
            is_set = is_set || kf_match_end("\\b@(\\[[^]]*\\])* *=[^=]", name, function);
        }
        free(function);
    }
    return is_read && !is_set;
}

// A declaration whose value starts with a row of three or more zeros and ones, and has more rows.
static kf_text example_globals(const char *code) {
    enum { LONGEST_DECLARATION = 200 };
    static const char grid[] = "^[^;=,]{0,80}[{(] *[01]( *, *[01]){2,} *[})] *,";
    static const char declared[] = "([[:alnum:]_]+) *(\\[[^]]*\\] *)*(:[^:=]*)?$";
    kf_text names = {0};
    for (const char *at = strchr(code, '='); at; at = strchr(at + 1, '=')) {
        kf_text value = kf_format("%.300s", at + 1);
        for (char *feed = strchr(value.text, '\n'); feed; feed = strchr(feed, '\n')) {
            *feed = ' ';
        }
        if (strpbrk(value.text, "{(") && kf_match_end(grid, "", value.text)) {
            const char *start = at;
            while (start > code && at - start < LONGEST_DECLARATION && start[-1] != '\n') {
                start--;
            }
            kf_text name = kf_captured(declared, kf_format("%.*s", (int)(at - start), start).text);
            if (name.text[0] && is_only_read(name.text, code)) {
                add_name(&names, name.text);
            }
        }
    }
    return names;
}

void kf_scan_globals(kf_solution *solution) {
    kf_findings *found = &solution->findings;
    char *code = kf_bare_code(solution->language, solution->source);
    snprintf(found->input_globals, sizeof found->input_globals, "%.199s", input_globals(code).text);
    snprintf(found->example_globals, sizeof found->example_globals, "%.199s",
             example_globals(code).text);
    free(code);
}

static int count_of(char wanted, const char *start, const char *end) {
    int count = 0;
    for (const char *at = start; at < end; at++) {
        if (*at == wanted) {
            count++;
        }
    }
    return count;
}

// Two in one scope are overloads, or one is under #if. Which is called is then not known.
void kf_scan_definitions(kf_solution *solution, const char *entry) {
    char *code = kf_bare_code(solution->language, solution->source);
    const char *dot = strrchr(entry, '.');
    const char *name = dot ? dot + 1 : entry;
    const char *scope = code;
    const char *scope_end = code + strlen(code);
    if (dot) {
        kf_text owner = kf_format("%.*s", (int)(dot - entry), entry);
        scope = kf_match_end("\\b(class|struct|object) +@\\b([^;{]|\n)*\\{", owner.text, code);
        scope_end = scope ? kf_past_brackets(scope - 1) : NULL;
    }
    kf_findings *found = &solution->findings;
    int in_scope = 0;
    for (const char *at = code;
         scope && (at = kf_match_end(solution->language->entry, name, at));) {
        const char *end = kf_past_brackets(at - 1);
        if (count_of(',', at, end) != 1 || end[strspn(end, " \t\n")] == ';') {
            continue;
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
    snprintf(found->entry, sizeof found->entry, "%s", name);
    free(code);
}
