#include "check/sources/parts.h"

#include "check/languages/languages.h"
#include "check/languages/scan.h"

#include <string.h>

// How sure it is that a block holds a solution of this problem. A post may cover a whole contest,
// where every answer is named solution.
typedef enum { NO_SOLUTION, BY_PARAMETERS, BY_NAME, BY_BOTH } certainty;

typedef struct {
    certainty level;
    const kf_language *language;
} likeness;

// With their parentheses, and to be freed.
static char *parameters_at(const char *code, const char *match_end) {
    const char *open = memrchr(code, '(', (size_t)(match_end - code));
    return open ? g_strndup(open, (size_t)(kf_past_brackets(open) - open)) : g_strdup("");
}

static certainty certainty_by_name(const kf_language *language, const char *code,
                                   const char *entry) {
    const char *name = entry ? entry : "[Ss]olution[[:alnum:]_]*";
    const char *dot = strrchr(name, '.');
    certainty best = NO_SOLUTION;
    for (const char *at = code; (at = kf_match_end(language->entry, dot ? dot + 1 : name, at));) {
        g_autofree char *parameters = parameters_at(code, at);
        if (strchr(parameters, ',')) {
            if (entry || kf_match_end("\\b[Ll]ock|^\\(k, *l\\)", "", parameters) ||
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
        g_autofree char *parameters = parameters_at(code, at);
        if (kf_match_end("^[^,]*key[^,]*,[^,]*lock[^,]*$", "", parameters)) {
            return true;
        }
    }
    return false;
}

static likeness likeness_of(const char *text, const char *entry) {
    likeness best = {.level = NO_SOLUTION};
    for (int i = 0; kf_languages[i] && strchr(text, '('); i++) {
        const kf_language *language = kf_languages[i];
        g_autofree char *code = kf_bare_code(language, text);
        certainty level = certainty_by_name(language, code, entry);
        if (level == NO_SOLUTION && !entry && takes_key_and_lock(language, code)) {
            level = BY_PARAMETERS;
        }
        if (level > best.level) {
            best = (likeness){.level = level, .language = language};
        }
    }
    return best;
}

// A block, read as code in the language of the solution that is being put together.
typedef struct {
    const kf_block *block;
    likeness likeness;
    char *code;       // bare
    bool imports_all; // it has `import *`
    bool eligible;    // it may be joined to the solution
    bool chosen;
} piece;

// That a name is in a piece.
typedef struct {
    piece *piece;
    enum { NOT_LOOKED_AT, DEFINES_IT, ONLY_USES_IT } role;
} mention;

typedef struct {
    piece *pieces;
    int count;
    const kf_language *language;
    // From each name to a GArray of its mentions, in order. A name is looked for only in those
    // pieces, or the time would grow with the square of their number.
    GHashTable *mentions;
} joiner;

static void add_mention(GHashTable *table, const char *name, piece *where) {
    GArray *mentions = g_hash_table_lookup(table, name);
    if (!mentions) {
        mentions = g_array_new(false, false, sizeof(mention));
        g_hash_table_insert(table, g_strdup(name), mentions);
    }
    if (!mentions->len || g_array_index(mentions, mention, mentions->len - 1).piece != where) {
        g_array_append_vals(mentions, &(mention){.piece = where}, 1);
    }
}

static void read_as(joiner *file, const kf_language *language) {
    file->language = language;
    g_hash_table_remove_all(file->mentions);
    for (piece *each = file->pieces; each < file->pieces + file->count; each++) {
        g_free(each->code);
        each->code = kf_bare_code(language, each->block->text->str);
        each->imports_all =
            language->redefines && kf_match_end("^from .* import \\*", "", each->code);
        g_autoptr(GPtrArray) names = kf_names_in(each->code);
        for (guint i = 0; i < names->len; i++) {
            add_mention(file->mentions, names->pdata[i], each);
        }
    }
}

static bool is_bound(const kf_language *language, const char *name, const GArray *mentions) {
    bool bound = kf_match_end("^(if|for|while|switch|catch|main|solution|key|lock)$", "", name);
    for (guint i = 0; !bound && i < mentions->len; i++) {
        const piece *each = g_array_index(mentions, mention, i).piece;
        bound = each->chosen && kf_match_end(language->binding, name, each->code);
    }
    return bound;
}

// The nearest piece before the solution that defines the name, or else the nearest after it. NULL
// if there is none, or the chosen ones give the name a meaning already.
static piece *provider_of(const joiner *file, const char *name, const piece *solution) {
    GArray *mentions = g_hash_table_lookup(file->mentions, name);
    piece *provider = NULL;
    for (guint i = 0; i < mentions->len; i++) {
        mention *each = &g_array_index(mentions, mention, i);
        if (!each->piece->eligible || each->piece->chosen) {
            continue;
        }
        if (each->role == NOT_LOOKED_AT) {
            bool defines = kf_match_end(file->language->definition, name, each->piece->code);
            each->role = defines ? DEFINES_IT : ONLY_USES_IT;
        }
        if (each->role == DEFINES_IT && (each->piece < solution || !provider)) {
            provider = each->piece;
        }
    }
    return provider && !is_bound(file->language, name, mentions) ? provider : NULL;
}

static void choose_pieces(const joiner *file, piece *solution) {
    for (piece *each = file->pieces; each < file->pieces + file->count; each++) {
        bool is_solution = each->likeness.level >= BY_NAME;
        each->eligible = !is_solution || (file->language->redefines && each < solution);
        // Nothing shows which names come from `import *`, so an earlier one is always taken.
        each->chosen = each == solution || (each < solution && each->imports_all);
    }
    g_autoptr(GHashTable) asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GQueue waiting = G_QUEUE_INIT;
    for (const piece *user = solution; user; user = g_queue_pop_head(&waiting)) {
        g_autoptr(GPtrArray) names = kf_names_in(user->code);
        for (guint i = 0; i < names->len; i++) {
            const char *name = names->pdata[i];
            bool is_new = g_hash_table_add(asked, g_strdup(name));
            piece *provider = is_new ? provider_of(file, name, solution) : NULL;
            if (provider) {
                provider->chosen = true;
                g_queue_push_tail(&waiting, provider);
            }
        }
    }
}

// Blank lines keep a post's code on its own line numbers where they can, as compilers quote them.
static void append_block(kf_block *whole, const kf_block *block) {
    const char *line = block->text->str;
    for (guint i = 0; i < block->locations->len; i++) {
        kf_location location = g_array_index(block->locations, kf_location, i);
        while (!location.cell && (int)whole->locations->len + 1 < location.line) {
            kf_add_line(whole, "", 0, (kf_location){0});
        }
        kf_add_line(whole, line, strcspn(line, "\n"), location);
        line = strchr(line, '\n') + 1;
    }
}

static void join(joiner *file, piece *main, kf_solution *solution) {
    if (file->language != main->likeness.language) {
        read_as(file, main->likeness.language);
    }
    choose_pieces(file, main);
    kf_block whole = {.text = g_string_new(NULL), .locations = solution->locations};
    bool comes_last = file->language->compiled; // a function must come before its callers
    for (const piece *each = file->pieces; each < file->pieces + file->count; each++) {
        if (each->chosen && !(each == main && comes_last)) {
            append_block(&whole, each->block);
        }
    }
    if (comes_last) {
        append_block(&whole, main->block);
    }
    solution->language = file->language;
    solution->source = g_string_free_and_steal(whole.text);
    solution->start = g_array_index(main->block->locations, kf_location, 0);
}

void kf_add_parts(GPtrArray *solutions, const kf_solution *file, const GPtrArray *blocks) {
    int count = (int)blocks->len;
    g_autofree piece *pieces = g_new0(piece, blocks->len);
    const piece *best = pieces;
    for (int i = 0; i < count; i++) {
        piece *each = &pieces[i];
        each->block = blocks->pdata[i];
        each->likeness = likeness_of(each->block->text->str, file->entry);
        bool is_longer = each->block->text->len > best->block->text->len;
        if (each->likeness.level > best->likeness.level ||
            (each->likeness.level == best->likeness.level && is_longer)) {
            best = each;
        }
    }
    g_autoptr(GHashTable) mentions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    joiner joining = {.pieces = pieces, .count = count, .mentions = mentions};
    for (int i = 0; i < count && best->likeness.level != NO_SOLUTION && !kf_interrupted(); i++) {
        // Helpers take a key and a lock too, so without the name only the longest block counts.
        certainty level = pieces[i].likeness.level;
        if (&pieces[i] == best || (level == best->likeness.level && level != BY_PARAMETERS)) {
            kf_solution *part = kf_solution_new(file->name, file->entry);
            part->home = file->home;
            part->is_legacy = file->is_legacy;
            join(&joining, &pieces[i], part);
            g_ptr_array_add(solutions, part);
        }
    }
    for (int i = 0; i < count; i++) {
        g_free(pieces[i].code);
    }
}
