// The code cells of a Jupyter notebook, with each line's place in its cell and in the file.
#include "blocks.h"

#include "json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// jansson keeps no positions, so the text is walked beside it, from string to string.
typedef struct {
    const char *at;
    int line, depth;
} cursor;

// Returns the string's opening quote, or the end of the text.
static const char *next_string(cursor *c) {
    for (; *c->at && *c->at != '"'; c->at++) {
        c->line += *c->at == '\n';
        c->depth += (*c->at == '{' || *c->at == '[') - (*c->at == '}' || *c->at == ']');
    }
    const char *start = c->at;
    if (*start) {
        for (c->at++; *c->at != '"'; c->at++) {
            c->at += *c->at == '\\';
        }
        c->at++;
    }
    return start;
}

// Moves past the next key of that name at that depth.
static void find_key(cursor *c, const char *quoted, int depth) {
    for (const char *start = next_string(c); *start; start = next_string(c)) {
        if (c->depth == depth && kf_starts_with(start, quoted) &&
            c->at[strspn(c->at, " \t\n")] == ':') {
            return;
        }
    }
}

// A line for IPython or for the shell is no Python.
static void add_code_line(kf_block *cell, const char *line, size_t length, kf_origin origin) {
    size_t indent = strspn(line, " \t");
    const char *start = line + indent;
    if ((*start == '%' || *start == '!') && (isalpha((unsigned char)start[1]) || start[1] == '%')) {
        kf_text nothing = kf_format("%.*spass", (int)(indent < 200 ? indent : 200), line);
        kf_add_line(cell, nothing.text, strlen(nothing.text), origin);
    } else {
        kf_add_line(cell, line, length, origin);
    }
}

// A source is a string or a list of them, and they need not end where lines do.
static void read_source(const json_t *source, cursor *c, int number, kf_block *cell) {
    kf_block pending = {0}; // the line so far
    kf_origin origin = {.cell = number};
    size_t pieces = json_is_array(source) ? json_array_size(source) : 1;
    for (size_t i = 0; i < pieces; i++) {
        const char *piece =
            json_string_value(json_is_array(source) ? json_array_get(source, i) : source);
        if (piece) {
            next_string(c);
        }
        for (const char *at = piece ? piece : ""; *at || (i + 1 == pieces && pending.length);) {
            size_t length = strcspn(at, "\n");
            origin.line = pending.length ? origin.line : c->line;
            pending.text = kf_reallocate(pending.text, pending.length + length + 1, 1);
            *(char *)mempcpy(pending.text + pending.length, at, length) = '\0';
            pending.length += length;
            if (at[length] || i + 1 == pieces) {
                origin.line_in_cell++;
                add_code_line(cell, pending.text, pending.length - kf_ends_with(pending.text, "\r"),
                              origin);
                pending.length = 0;
            }
            at += length + (at[length] != '\0');
        }
    }
    free(pending.text);
}

kf_blocks kf_notebook_blocks(const char *text, kf_text *error) {
    kf_blocks blocks = {0};
    json_error_t problem;
    json_t *notebook = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
    const json_t *cells = json_object_get(notebook, "cells");
    if (!notebook) {
        *error = kf_format("it is not a notebook: its JSON breaks at line %d, with %s",
                           problem.line, problem.text);
    } else if (!json_is_array(cells)) {
        *error = kf_format("it is not a notebook of format 4: it has no list of cells. Save it "
                           "again from Jupyter");
    }
    cursor c = {text, 1, 0};
    if (notebook) {
        find_key(&c, "\"cells\"", 1);
    }
    for (size_t i = 0; i < json_array_size(cells); i++) {
        const json_t *cell = json_array_get(cells, i);
        const json_t *source = json_object_get(cell, "source");
        if (source) {
            find_key(&c, "\"source\"", 3);
        }
        if (source && strcmp(kf_string_at(cell, "cell_type"), "code") == 0) {
            kf_start_block(&blocks);
            read_source(source, &c, (int)i + 1, &blocks.items[blocks.count - 1]);
        }
    }
    json_decref(notebook);
    return blocks;
}
