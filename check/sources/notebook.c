#include "check/sources/notebook.h"

#include "base/json.h"

#include <string.h>

// jansson keeps no positions, so the text is walked beside it, from string to string.
typedef struct {
    const char *at;
    int line, depth;
} cursor;

// Returns the string's opening quote, or the end of the text.
static const char *next_string(cursor *place) {
    for (; *place->at && *place->at != '"'; place->at++) {
        if (*place->at == '\n') {
            place->line++;
        } else if (strchr("{[", *place->at)) {
            place->depth++;
        } else if (strchr("}]", *place->at)) {
            place->depth--;
        }
    }
    const char *start = place->at;
    if (*start) {
        for (place->at++; *place->at != '"'; place->at++) {
            if (*place->at == '\\') {
                place->at++;
            }
        }
        place->at++;
    }
    return start;
}

// Moves past the next key of that name at that depth.
static void find_key(cursor *place, const char *quoted, int depth) {
    for (const char *start = next_string(place); *start; start = next_string(place)) {
        if (place->depth == depth && g_str_has_prefix(start, quoted) &&
            place->at[strspn(place->at, " \t\n")] == ':') {
            return;
        }
    }
}

// A line of a cell, while its pieces are gathered.
typedef struct {
    GString *text;
    kf_location location;
    bool past_first; // the cell has had a line of code
    size_t margin;   // the indent of that line, which IPython takes off them all
} pending_line;

static void end_line(pending_line *line, kf_block *cell) {
    GString *text = line->text;
    size_t indent = strspn(text->str, " \t");
    const char *start = text->str + indent;
    if (!line->past_first && g_str_has_prefix(start, "%%")) { // as %%time, whatever the language
        g_string_truncate(text, indent);
    } else if (!line->past_first && !strchr("#\r", *start)) {
        line->past_first = true;
        line->margin = indent;
    }
    size_t cut = indent >= line->margin ? line->margin : 0;
    line->location.line_in_cell++;
    kf_add_line(cell, text->str + cut, text->len - cut, line->location);
    g_string_truncate(text, 0);
}

static void add_piece(pending_line *line, const char *piece, int line_in_file, kf_block *cell) {
    for (; *piece; piece++) {
        if (line->text->len == 0) {
            line->location.line = line_in_file;
        }
        if (*piece == '\n') {
            end_line(line, cell);
        } else {
            g_string_append_c(line->text, *piece);
        }
    }
}

// A source is a string or a list of them, and they need not end where lines do.
static void read_source(const json_t *source, cursor *place, int number, kf_block *cell) {
    g_autoptr(GString) text = g_string_new(NULL);
    pending_line line = {.text = text, .location.cell = number};
    size_t pieces = json_is_array(source) ? json_array_size(source) : 1;
    for (size_t i = 0; i < pieces; i++) {
        const char *piece =
            json_string_value(json_is_array(source) ? json_array_get(source, i) : source);
        if (piece) {
            next_string(place);
            add_piece(&line, piece, place->line, cell);
        }
    }
    if (text->len) {
        end_line(&line, cell);
    }
}

GPtrArray *kf_notebook_blocks(kf_solution *file) {
    json_error_t problem;
    json_auto_t *notebook =
        json_loads(file->source, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
    const json_t *cells = json_object_get(notebook, "cells");
    GPtrArray *blocks = kf_blocks_new();
    if (!notebook) {
        kf_solution_fails(file, "it is not a notebook: its JSON breaks at line %d, with %s",
                          problem.line, problem.text);
        return blocks;
    }
    if (!json_is_array(cells)) {
        kf_solution_fails(file, "it is not a notebook of format 4: it has no list of cells. Save "
                                "it again from Jupyter");
    }
    cursor place = {.at = file->source, .line = 1};
    find_key(&place, "\"cells\"", 1);
    for (size_t i = 0; i < json_array_size(cells); i++) {
        const json_t *cell = json_array_get(cells, i);
        const json_t *source = json_object_get(cell, "source");
        if (source) {
            find_key(&place, "\"source\"", 3);
        }
        if (source && strcmp(kf_string_at(cell, "cell_type"), "code") == 0) {
            read_source(source, &place, (int)i + 1, kf_start_block(blocks));
        }
    }
    return blocks;
}

// The line feed that ends the line, or the end of the text. A backslash continues a line.
static const char *end_of_escape(const char *at) {
    const char *end = strchrnul(at, '\n');
    while (*end && end[-1] == '\\') {
        end = strchrnul(end + 1, '\n');
    }
    return end;
}

static const char *past_string(const char *at) {
    size_t quotes = at[1] == *at && at[2] == *at ? 3 : 1;
    const char *end = at + quotes;
    while (*end && strncmp(end, at, quotes) != 0) {
        if (*end == '\n' && quotes == 1) {
            return end;
        }
        end += *end == '\\' && end[1] ? 2 : 1;
    }
    return *end ? end + quotes : end;
}

static const char *past_token(const char *at) {
    if (*at == '"' || *at == '\'') {
        return past_string(at);
    }
    if (*at == '#') {
        return strchrnul(at, '\n');
    }
    return g_str_has_prefix(at, "\\\n") ? at + 2 : at + 1;
}

// Where the escape starts in this logical line, which has no indent. If there is none, its end.
static const char *end_of_python(const char *line) {
    if (strchr("!%?,;/", *line)) {
        return line;
    }
    int depth = 0;
    const char *at = line;
    for (; *at && (*at != '\n' || depth > 0); at = past_token(at)) {
        if (strchr("([{", *at)) {
            depth++;
        } else if (strchr(")]}", *at)) {
            depth--;
        } else if (depth == 0 && (*at == '=' || *at == '?')) {
            const char *next = at + 1 + strspn(at + 1, " \t");
            if (*at == '=' && (*next == '!' || *next == '%')) {
                return next;
            }
            if (*at == '?' && *next == '\n') {
                return line;
            }
        }
    }
    return at;
}

char *kf_without_escapes(const char *source) {
    GString *python = g_string_new(NULL);
    for (const char *at = source; *at;) {
        const char *end = end_of_python(at + strspn(at, " \t\n"));
        g_string_append_len(python, at, end - at);
        at = end;
        if (g_str_has_prefix(at, "%time ")) { // it runs what follows, which may set a global
            at += strlen("%time");
            at += strspn(at, " ");
        } else if (*at && *at != '\n') {
            g_string_append(python, "None");
            for (end = end_of_escape(at); at < end; at++) {
                g_string_append(python, *at == '\n' ? "\n" : "");
            }
        }
    }
    return g_string_free_and_steal(python);
}
