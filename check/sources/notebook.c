#include "check/sources/notebook.h"

#include "base/json.h"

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
        if (*c->at == '\n') {
            c->line++;
        } else if (strchr("{[", *c->at)) {
            c->depth++;
        } else if (strchr("}]", *c->at)) {
            c->depth--;
        }
    }
    const char *start = c->at;
    if (*start) {
        for (c->at++; *c->at != '"'; c->at++) {
            if (*c->at == '\\') {
                c->at++;
            }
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

// A line of a cell, while its pieces are gathered.
typedef struct {
    char *text;
    size_t length;
    kf_origin origin;
    bool past_first; // the cell has had a line of code
    size_t margin;   // the indent of that line, which IPython takes off them all
} pending_line;

static void end_line(pending_line *line, kf_block *cell) {
    size_t indent = strspn(line->text, " \t");
    const char *start = line->text + indent;
    if (!line->past_first && kf_starts_with(start, "%%")) { // as %%time, whatever the language
        line->length = indent;
    } else if (!line->past_first && !strchr("#\r", *start)) {
        line->past_first = true;
        line->margin = indent;
    }
    size_t cut = indent >= line->margin ? line->margin : 0;
    line->origin.line_in_cell++;
    kf_add_line(cell, line->text + cut, line->length - cut, line->origin);
    line->length = 0;
}

static void add_piece(pending_line *line, const char *piece, int line_in_file, kf_block *cell) {
    while (*piece) {
        if (line->length == 0) {
            line->origin.line = line_in_file;
        }
        size_t length = strcspn(piece, "\n");
        line->text = kf_reallocate(line->text, line->length + length + 1, 1);
        memcpy(line->text + line->length, piece, length);
        line->length += length;
        line->text[line->length] = '\0';
        piece += length;
        if (*piece == '\n') {
            end_line(line, cell);
            piece++;
        }
    }
}

// A source is a string or a list of them, and they need not end where lines do.
static void read_source(const json_t *source, cursor *c, int number, kf_block *cell) {
    pending_line line = {.origin.cell = number};
    size_t pieces = json_is_array(source) ? json_array_size(source) : 1;
    for (size_t i = 0; i < pieces; i++) {
        const char *piece =
            json_string_value(json_is_array(source) ? json_array_get(source, i) : source);
        if (piece) {
            next_string(c);
            add_piece(&line, piece, c->line, cell);
        }
    }
    if (line.length) {
        end_line(&line, cell);
    }
    free(line.text);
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
