#include "check/sources/parts.h"

#include "check/languages/languages.h"
#include "check/languages/scan.h"

#include <stdlib.h>
#include <string.h>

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
    if (open) {
        kf_append(&parameters, "%.*s", (int)(kf_past_brackets(open) - open), open);
    }
    return parameters;
}

static certainty certainty_by_name(const kf_language *language, const char *code,
                                   const char *entry) {
    const char *name = entry ? entry : "[Ss]olution[[:alnum:]_]*";
    const char *dot = strrchr(name, '.');
    if (dot) {
        name = dot + 1;
    }
    certainty best = NO_SOLUTION;
    for (const char *at = code; (at = kf_match_end(language->entry, name, at));) {
        kf_text parameters = parameters_at(code, at);
        if (strchr(parameters.text, ',')) {
            if (entry || kf_match_end("\\b[Ll]ock|^\\(k, *l\\)", "", parameters.text) ||
                kf_match_end("\\b[Ll]ock\\b", "", code)) {
                return BY_BOTH;
            }
            best = BY_NAME;
        }
    }
    return best;
}

static bool takes_key_and_lock(const kf_language *language, const char *code) {
    for (const char *at = code; (at = kf_match_end(language->entry, KF_ANY_NAME, at));) {
        if (kf_match_end("^[^,]*key[^,]*,[^,]*lock[^,]*$", "", parameters_at(code, at).text)) {
            return true;
        }
    }
    return false;
}

static likeness likeness_of(const kf_block *block, const char *entry) {
    likeness best = {NO_SOLUTION, NULL};
    if (!strchr(block->text, '(')) {
        return best;
    }
    for (const kf_language *const *language = kf_languages; *language; language++) {
        char *code = kf_bare_code(*language, block->text);
        certainty level = certainty_by_name(*language, code, entry);
        if (level == NO_SOLUTION && !entry && takes_key_and_lock(*language, code)) {
            level = BY_PARAMETERS;
        }
        if (level > best.level) {
            best = (likeness){level, *language};
        }
        free(code);
    }
    return best;
}

// That a name is in a block.
typedef struct {
    uint64_t name; // its hash
    int block;
    enum { NOT_LOOKED_AT, DEFINES_IT, ONLY_USES_IT } role;
} mention;

// The blocks, as code in one language. A name is looked for only in those that mention it, or the
// time would grow with the square of their number.
typedef struct {
    const kf_language *language;
    int count;
    char **code;       // of each block, bare
    bool *imports_all; // it has `import *`
    mention *mentions; // by name, then by block
    size_t mention_count;
} reading;

static uint64_t hash_of(const char *name) {
    return kf_hash(KF_HASH_START, name, strlen(name));
}

static int by_name_then_block(const void *first, const void *second) {
    const mention *a = first;
    const mention *b = second;
    if (a->name != b->name) {
        return a->name < b->name ? -1 : 1;
    }
    return a->block - b->block;
}

static reading read_as(const kf_language *language, const kf_blocks *blocks) {
    size_t count = (size_t)blocks->count;
    size_t most_names = 0;
    for (size_t i = 0; i < count; i++) {
        most_names += blocks->items[i].length / 2;
    }
    reading r = {.language = language,
                 .count = blocks->count,
                 .code = (char **)kf_allocate(count, sizeof(char *)),
                 .imports_all = kf_allocate(count, sizeof(bool)),
                 .mentions = kf_allocate(most_names, sizeof(mention))};
    for (int i = 0; i < r.count; i++) {
        r.code[i] = kf_bare_code(language, blocks->items[i].text);
        r.imports_all[i] =
            language->redefines && kf_match_end("^from .* import \\*", "", r.code[i]);
        kf_text name;
        for (const char *at = r.code[i]; kf_next_name(&at, &name);) {
            r.mentions[r.mention_count++] = (mention){hash_of(name.text), i, NOT_LOOKED_AT};
        }
    }
    qsort(r.mentions, r.mention_count, sizeof(mention), by_name_then_block);
    size_t kept = 0;
    for (size_t i = 0; i < r.mention_count; i++) {
        if (kept == 0 || by_name_then_block(&r.mentions[kept - 1], &r.mentions[i]) != 0) {
            r.mentions[kept++] = r.mentions[i];
        }
    }
    r.mention_count = kept;
    return r;
}

static void free_reading(reading *r) {
    for (int i = 0; i < r->count; i++) {
        free(r->code[i]);
    }
    free((void *)r->code);
    free(r->imports_all);
    free(r->mentions);
}

// Where the mentions of the name start.
static size_t first_mention(const reading *r, uint64_t name) {
    size_t low = 0;
    size_t high = r->mention_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (r->mentions[middle].name < name) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// The blocks that are chosen so far for one solution.
typedef struct {
    const reading *reading;
    bool *eligible; // it may be joined to the solution
    bool *chosen;
    int main; // the block that holds the solution
} assembly;

static bool is_mention(const reading *r, size_t index, size_t first) {
    return index < r->mention_count && r->mentions[index].name == r->mentions[first].name;
}

static bool is_bound(const assembly *a, const char *name, size_t first) {
    const reading *r = a->reading;
    bool bound = kf_match_end("^(if|for|while|switch|catch|main|solution|key|lock)$", "", name);
    for (size_t i = first; !bound && is_mention(r, i, first); i++) {
        int block = r->mentions[i].block;
        bound = a->chosen[block] && kf_match_end(r->language->binding, name, r->code[block]);
    }
    return bound;
}

// The nearest block before the solution that defines the name, or else the nearest after it.
static int provider_of(const assembly *a, const char *name, size_t first) {
    const reading *r = a->reading;
    int provider = -1;
    for (size_t i = first; is_mention(r, i, first); i++) {
        mention *m = &r->mentions[i];
        if (!a->eligible[m->block] || a->chosen[m->block]) {
            continue;
        }
        if (m->role == NOT_LOOKED_AT) {
            bool defines = kf_match_end(r->language->definition, name, r->code[m->block]);
            m->role = defines ? DEFINES_IT : ONLY_USES_IT;
        }
        if (m->role == DEFINES_IT && (m->block < a->main || provider < 0)) {
            provider = m->block;
        }
    }
    return provider;
}

static void choose_providers(assembly *a) {
    const reading *r = a->reading;
    bool *asked = kf_allocate(r->mention_count, sizeof *asked); // by a name's first mention
    int *queue = kf_allocate((size_t)r->count, sizeof *queue);
    int queued = 0;
    queue[queued++] = a->main;
    for (int next = 0; next < queued; next++) {
        kf_text name;
        for (const char *at = r->code[queue[next]]; kf_next_name(&at, &name);) {
            size_t first = first_mention(r, hash_of(name.text));
            if (asked[first]) {
                continue;
            }
            asked[first] = true;
            int provider = provider_of(a, name.text, first);
            if (provider >= 0 && !is_bound(a, name.text, first)) {
                a->chosen[provider] = true;
                queue[queued++] = provider;
            }
        }
    }
    free(queue);
    free(asked);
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

static void assemble(const kf_blocks *blocks, const likeness *kinds, const reading *r, int main,
                     kf_solution *solution) {
    const kf_language *language = r->language;
    assembly a = {r, kf_allocate((size_t)r->count, sizeof(bool)),
                  kf_allocate((size_t)r->count, sizeof(bool)), main};
    for (int i = 0; i < r->count; i++) {
        bool is_solution = kinds[i].level == BY_NAME || kinds[i].level == BY_BOTH;
        a.eligible[i] = !is_solution || (language->redefines && i < main);
        // Nothing shows which names come from `import *`, so an earlier one is always taken.
        a.chosen[i] = i == main || (i < main && r->imports_all[i]);
    }
    choose_providers(&a);
    kf_block whole = {0};
    // In C and C++ a function must come before its callers.
    for (int i = 0; i < r->count; i++) {
        if (a.chosen[i] && !(i == main && language->compiled)) {
            append_block(&whole, &blocks->items[i]);
        }
    }
    if (language->compiled) {
        append_block(&whole, &blocks->items[main]);
    }
    solution->language = language;
    solution->source = whole.text;
    solution->origins = whole.origins;
    solution->line_count = whole.line_count;
    solution->start = blocks->items[main].origins[0];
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
    reading r = {0};
    *count = 0;
    for (int i = 0; i < blocks->count && kinds[best].level != NO_SOLUTION && !kf_interrupted();
         i++) {
        // Helpers take a key and a lock too, so without the name only the longest block counts.
        if (i == best || (kinds[i].level == kinds[best].level && kinds[i].level != BY_PARAMETERS)) {
            solutions = kf_reallocate(solutions, (size_t)*count + 1, sizeof *solutions);
            solutions[*count] = *blank;
            if (r.language != kinds[i].language) {
                free_reading(&r);
                r = read_as(kinds[i].language, blocks);
            }
            assemble(blocks, kinds, &r, i, &solutions[(*count)++]);
        }
    }
    for (int i = 0; *count > 1 && i < *count; i++) {
        solutions[i].part = i + 1;
    }
    free_reading(&r);
    free(kinds);
    return solutions;
}
