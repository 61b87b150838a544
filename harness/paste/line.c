#include "paste/line.h"

#include "paste/draft.h"
#include "paste/tokens.h"

#include <limits.h>

#define DELIMITERS "\t,;|"
#define GAPS " `" DELIMITERS KF_QUOTES

// With CP949's full-width digits and wide space, so that such rows are refused and not skipped.
#define NUMERALS "0123456789.+-\xa1\xa3\xb0\xb1"

// Without the marks of a quoted message or a list, a comment after digits, or one row's brackets.
static kf_span body_of(kf_line *line, kf_span text) {
    while (text.length && kf_among(text.text[0], "> ")) {
        text = kf_after(text, 1);
    }
    for (size_t i = 1; i + 2 < text.length && kf_among(text.text[0], "01["); i++) {
        if (!memcmp(text.text + i, " //", 3) || !memcmp(text.text + i, " # ", 3)) {
            line->comment = kf_sense_of_comment(kf_after(text, i), line->label.line);
            text.length = i;
        }
    }
    kf_span inside = kf_trimmed(text, "- \t,");
    bool is_bracketed = inside.length > 2 && inside.text[0] == '[' && kf_is_digit(inside.text[1]) &&
                        inside.text[inside.length - 1] == ']';
    return is_bracketed ? (kf_span){inside.text + 1, inside.length - 2} : text;
}

static void add_cell(kf_line *line, kf_span cell, int gap) {
    line->is_drawn = line->good ? line->is_drawn : kf_cell_of(cell, true) >= 0;
    line->good += kf_cell_of(cell, line->is_drawn) >= 0;
    line->numbers += kf_is_made_of(cell, NUMERALS) && !kf_is_made_of(cell, ".+-");
    line->narrowest_gap = line->count ? kf_min(line->narrowest_gap, gap) : INT_MAX;
    line->cells[line->count].text = cell;
    line->cells[line->count++].gap = gap;
}

// A field is a label, a cell, or a run of cells with no gaps: 0110 or .##.
static void add_field(kf_line *line, kf_span field, int gap, bool is_last) {
    if (!line->count && kf_is_letter((unsigned char)kf_trimmed(field, "*").text[0]) &&
        !line->label.kind) {
        kf_phrase name = {0};
        kf_add_text(&name, field);
        line->label = kf_sense_of(&name, true, line->label.line);
        line->label.kind = line->label.kind == KF_LABEL ? KF_LABEL : KF_SILENT;
        field.length = line->label.kind ? 0 : field.length;
    } else if (!line->count && line->label.kind && kf_is_made_of(field, ":=")) {
        field.length = 0;
    }
    bool is_run = (field.length >= KF_MIN_SIZE &&
                   (kf_is_made_of(field, "01") || kf_is_made_of(field, ".#"))) ||
                  (!line->count && is_last && kf_cell_of(field, false) < 0);
    for (; field.length && line->count < KF_MOST_CELLS; gap = 0) {
        kf_span cell = is_run ? kf_first_character(field) : field;
        add_cell(line, cell, gap);
        field = kf_after(field, cell.length);
    }
}

static void cut(kf_line *line, kf_span rest) {
    for (rest = kf_trimmed(rest, GAPS); rest.length;) {
        int spaces = 0;
        int delimiters = 0;
        for (; kf_among(rest.text[0], GAPS); rest = kf_after(rest, 1)) {
            spaces += rest.text[0] == ' ';
            delimiters += kf_among(rest.text[0], DELIMITERS);
        }
        kf_span field = {rest.text, 0};
        while (field.length < rest.length && !kf_among(rest.text[field.length], GAPS)) {
            field.length++;
        }
        rest = kf_after(rest, field.length);
        add_field(line, field, delimiters ? delimiters * KF_DELIMITER : spaces, !rest.length);
    }
}

void kf_peek_line(kf_source *source, size_t at, kf_line *line) {
    memset(line, 0, offsetof(kf_line, cells));
    line->label.line = source->line;
    size_t end = at;
    for (int openers = 0; end - at <= KF_LONGEST_LINE && !kf_is_line_end(kf_peek(source, end));
         end++) {
        if (kf_peek(source, end) == '{' || (kf_peek(source, end) == '[' && ++openers > 1)) {
            return; // without waiting for the rest, which may be any number of puzzles
        }
    }
    kf_span body = body_of(line, kf_text_ahead(source, at, end));
    if (memchr(body.text, '[', body.length)) {
        return;
    }
    cut(line, body);
    if (end - at <= KF_LONGEST_LINE && line->count < KF_MOST_CELLS) {
        line->length = end - at + (kf_peek(source, end) == '\n');
        return;
    }
    if (line->good && line->good == line->count) {
        kf_refuse(source, source->line,
                  "the row %s has over 1,023 cells or 16 KiB; a grid's size must be 3 to 20",
                  kf_quotation_of(body).text);
    }
    memset(line, 0, offsetof(kf_line, cells));
}

int kf_run_end(const kf_line *line, int first) {
    int end = kf_min(first + 1, line->count);
    while (end < line->count && line->cells[end].gap <= line->narrowest_gap) {
        end++;
    }
    return end;
}
