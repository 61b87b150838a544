// Which blocks hold a solution, and which others it needs. A block's language is judged from its
// code, since the label on a fence is often missing or wrong.
#include "blocks.h"

#include "languages/languages.h"
#include "languages/scan.h"

#include <stdlib.h>
#include <string.h>

void kf_start_block(kf_blocks *blocks) {
    blocks->items = kf_reallocate(blocks->items, (size_t)blocks->count + 1, sizeof *blocks->items);
    blocks->items[blocks->count++] = (kf_block){.text = kf_allocate(1, 1)};
}

void kf_add_line(kf_block *block, const char *line, size_t length, kf_origin origin) {
    block->text = kf_reallocate(block->text, block->length + length + 2, 1);
    memcpy(mempcpy(block->text + block->length, line, length), "\n", 2);
    block->length += length + 1;
    block->origins = kf_reallocate(block->origins, (size_t)block->line_count + 1, sizeof origin);
    block->origins[block->line_count++] = origin;
}

void kf_free_blocks(kf_blocks *blocks) {
    for (int i = 0; i < blocks->count; i++) {
        free(blocks->items[i].text);
        free(blocks->items[i].origins);
    }
    free(blocks->items);
}

// How sure it is that a block holds a solution of this problem. A post may cover a whole contest,
// where every answer is named solution.
typedef enum { NO_SOLUTION = 0, BY_PARAMETERS = 1, BY_NAME = 2, BY_BOTH = 3 } certainty;

typedef struct {
    certainty level;
    const kf_language *language;
} likeness;

static kf_text parameters_at(const char *code, const char *match_end) {
    const char *open = memrchr(code, '(', (size_t)(match_end - code));
    kf_text parameters = {0};
    kf_append(&parameters, "%.*s", open ? (int)(kf_past_brackets(open) - open) : 0,
              open ? open : "");
    return parameters;
}

static certainty certainty_of(const kf_language *language, const char *code, const char *entry) {
    const char *dot = entry ? strrchr(entry, '.') : NULL;
    const char *name = entry ? entry : "[Ss]olution[[:alnum:]_]*";
    certainty best = NO_SOLUTION;
    for (const char *at = code; (at = kf_match_end(language->entry, dot ? dot + 1 : name, at));) {
        kf_text parameters = parameters_at(code, at);
        if (strchr(parameters.text, ',')) {
            if (kf_match_end("\\b[Ll]ock|^\\(k, *l\\)", "", parameters.text) || entry) {
                return BY_BOTH;
            }
            best = kf_match_end("\\b[Ll]ock\\b", "", code) ? BY_BOTH : BY_NAME;
        }
    }
    for (const char *at = code;
         !best && !entry && (at = kf_match_end(language->entry, KF_ANY_NAME, at));) {
        best = kf_match_end("^[^,]*key[^,]*,[^,]*lock[^,]*$", "", parameters_at(code, at).text)
                   ? BY_PARAMETERS
                   : best;
    }
    return best;
}

static likeness likeness_of(const kf_block *block, const char *entry) {
    likeness best = {NO_SOLUTION, NULL};
    for (const kf_language *const *language = kf_languages; *language && strchr(block->text, '(');
         language++) {
        char *code = kf_bare_code(*language, block->text);
        certainty level = certainty_of(*language, code, entry);
        best = level > best.level ? (likeness){level, *language} : best;
        free(code);
    }
    return best;
}

// The blocks, as code in one language, and those chosen so far.
typedef struct {
    const kf_language *language;
    char **code;
    bool *eligible, *chosen;
    int count, main;
} assembly;

static bool is_bound(const assembly *a, const char *name) {
    bool bound = kf_match_end("^(if|for|while|switch|catch|main|solution|key|lock)$", "", name);
    for (int i = 0; !bound && i < a->count; i++) {
        bound = a->chosen[i] && strstr(a->code[i], name) &&
                kf_match_end(a->language->binding, name, a->code[i]);
    }
    return bound;
}

// The nearest block before the solution that defines the name, or else the nearest after it.
static int provider_of(const assembly *a, const char *name) {
    for (int step = 1; step < a->count; step++) {
        int i = step <= a->main ? a->main - step : step;
        if (a->eligible[i] && !a->chosen[i] && strstr(a->code[i], name) &&
            kf_match_end(a->language->definition, name, a->code[i])) {
            return i;
        }
    }
    return -1;
}

static void choose_providers(assembly *a) {
    int *queue = kf_allocate((size_t)a->count, sizeof *queue);
    int queued = 0;
    queue[queued++] = a->main;
    for (int next = 0; next < queued; next++) {
        kf_text name;
        kf_text asked = {" "};
        for (const char *at = a->code[queue[next]]; kf_next_name(&at, &name);) {
            if (strstr(asked.text, kf_format(" %s ", name.text).text)) {
                continue;
            }
            kf_append(&asked, "%s ", name.text);
            int provider = provider_of(a, name.text);
            if (provider >= 0 && !is_bound(a, name.text)) {
                a->chosen[provider] = true;
                queue[queued++] = provider;
            }
        }
    }
    free(queue);
}

// Blank lines keep a post's code on its own line numbers where they can, as compilers quote them.
static void append_block(kf_block *whole, const kf_block *block) {
    const char *line = block->text;
    for (int i = 0; i < block->line_count; i++) {
        while (!block->origins[i].cell && whole->line_count + 1 < block->origins[i].line) {
            kf_add_line(whole, "", 0, (kf_origin){0});
        }
        kf_add_line(whole, line, strcspn(line, "\n"), block->origins[i]);
        line = strchr(line, '\n') + 1;
    }
}

static void assemble(const kf_blocks *blocks, const likeness *kinds, int main,
                     kf_solution *solution) {
    const kf_language *language = kinds[main].language;
    size_t count = (size_t)blocks->count;
    assembly a = {language,
                  (char **)kf_allocate(count, sizeof(char *)),
                  kf_allocate(count, sizeof(bool)),
                  kf_allocate(count, sizeof(bool)),
                  blocks->count,
                  main};
    for (int i = 0; i < a.count; i++) {
        a.code[i] = kf_bare_code(language, blocks->items[i].text);
        bool is_solution = kinds[i].level == BY_NAME || kinds[i].level == BY_BOTH;
        a.eligible[i] = !is_solution || (language->redefines && i < main);
        // Nothing shows which names come from such an import.
        a.chosen[i] = i == main || (i < main && a.eligible[i] && language->redefines &&
                                    kf_match_end("^from .* import \\*", "", a.code[i]));
    }
    choose_providers(&a);
    kf_block whole = {0};
    // In C and C++ a function must come before its callers.
    for (int i = 0; i < a.count; i++) {
        if (a.chosen[i] && !(i == main && language->compiled)) {
            append_block(&whole, &blocks->items[i]);
        }
        free(a.code[i]);
    }
    if (language->compiled) {
        append_block(&whole, &blocks->items[main]);
    }
    solution->language = language;
    solution->source = whole.text;
    solution->origins = whole.origins;
    solution->line_count = whole.line_count;
    solution->start = blocks->items[main].origins[0];
    free((void *)a.code);
    free(a.eligible);
    free(a.chosen);
}

kf_solution *kf_solutions_in(const kf_blocks *blocks, const kf_solution *blank, int *count) {
    likeness *kinds = kf_allocate((size_t)blocks->count + 1, sizeof *kinds);
    int best = 0;
    for (int i = 0; i < blocks->count; i++) {
        kinds[i] = likeness_of(&blocks->items[i], blank->entry);
        if (kinds[i].level > kinds[best].level ||
            (kinds[i].level == kinds[best].level &&
             blocks->items[i].length > blocks->items[best].length)) {
            best = i;
        }
    }
    kf_solution *solutions = NULL;
    *count = 0;
    for (int i = 0; i < blocks->count && kinds[best].level != NO_SOLUTION; i++) {
        // Helpers take a key and a lock too, so without the name only the longest block counts.
        if (kinds[best].level == BY_PARAMETERS ? i == best : kinds[i].level == kinds[best].level) {
            solutions = kf_reallocate(solutions, (size_t)*count + 1, sizeof *solutions);
            solutions[*count] = *blank;
            assemble(blocks, kinds, i, &solutions[(*count)++]);
        }
    }
    for (int i = 0; *count > 1 && i < *count; i++) {
        solutions[i].part = i + 1;
    }
    free(kinds);
    return solutions;
}
