#include "paste/line.h"

#include <limits.h>

static bool is_delimiter(int byte) {
    return byte == '\t' || byte == ',' || byte == ';' || byte == '|';
}

static bool is_gap(int byte) {
    return byte == ' ' || byte == '`' || is_delimiter(byte) || kf_is_quote(byte);
}

// Without the marks of a quoted message or a list, a remark after digits, or one row's brackets.
static kf_span body_of(kf_span text) {
    while (text.length && kf_among(text.text[0], "> ")) {
        text = kf_after(text, 1);
    }
    for (size_t i = 1; i + 2 < text.length && kf_among(text.text[0], "01["); i++) {
        if (!memcmp(text.text + i, " //", 3) || !memcmp(text.text + i, " # ", 3)) {
            text.length = i;
        }
    }
    kf_span inside = kf_trimmed(text, "- \t,");
    if (inside.length > 2 && inside.text[0] == '[' && kf_is_digit(inside.text[1]) &&
        inside.text[inside.length - 1] == ']') {
        return (kf_span){inside.text + 1, inside.length - 2};
    }
    return text;
}

// Takes a gap and the field after it from `rest`. The field is empty if the line ends in the gap.
static kf_field take_field(kf_span *rest) {
    int spaces = 0;
    int delimiters = 0;
    while (rest->length && is_gap(rest->text[0])) {
        if (rest->text[0] == ' ') {
            spaces++;
        } else if (is_delimiter(rest->text[0])) {
            delimiters++;
        }
        *rest = kf_after(*rest, 1);
    }
    size_t length = 0;
    while (length < rest->length && !is_gap(rest->text[length])) {
        length++;
    }
    kf_field field = {{rest->text, length}, delimiters ? delimiters * KF_DELIMITER : spaces};
    *rest = kf_after(*rest, length);
    return field;
}

static void cut(kf_line *line, kf_span text) {
    line->count = 0;
    line->label = KF_NO_ROLE;
    line->narrowest_gap = INT_MAX;
    while (text.length && line->count < KF_MOST_FIELDS) {
        kf_field field = take_field(&text);
        if (line->count == 0 && !line->label) {
            line->label = kf_role_of(kf_trimmed(field.text, ":=*"));
            if (line->label) {
                continue;
            }
        }
        bool ends_label = line->count == 0 && line->label && kf_is_word(field.text, ": =");
        if (field.text.length == 0 || ends_label) {
            continue;
        }
        if (line->count > 0) {
            line->narrowest_gap = kf_min(line->narrowest_gap, field.gap);
        }
        line->fields[line->count++] = field;
    }
}

// A line that is too long for a row is prose, unless it starts as a row does.
static void refuse_long_row(kf_source *source) {
    kf_span start = {kf_ahead(source), KF_MOST_FIELDS};
    if (kf_is_made_of(start, "01 \t,;") && !kf_is_made_of(start, " \t,;")) {
        kf_refuse(source, source->line,
                  "the row %s has over 1,023 cells or 16 KiB; a grid's size must be 3 to 20",
                  kf_quotation_of(start).text);
    }
}

bool kf_peek_line(kf_source *source, kf_line *line) {
    int openers = 0;
    for (line->length = 0; line->length <= KF_LONGEST_LINE; line->length++) {
        int byte = kf_peek(source, line->length);
        if (byte == '\n' || byte == KF_END) {
            break;
        }
        if (byte == '[') {
            openers++;
        }
        if (byte == '{' || openers > 1) {
            return false;
        }
    }
    kf_span body = body_of((kf_span){kf_ahead(source), line->length});
    cut(line, body);
    if (line->length > KF_LONGEST_LINE || line->count == KF_MOST_FIELDS) {
        refuse_long_row(source);
        return false;
    }
    return !source->failed && !memchr(body.text, '[', body.length);
}

bool kf_is_bare_row(kf_span text) {
    return text.length >= KF_MIN_SIZE && (kf_is_made_of(text, "01") || kf_is_made_of(text, ".#"));
}

static void survey_cell(kf_survey *survey, kf_span cell) {
    bool mark = kf_is_word(cell, ". #");
    if (mark || kf_cell_of(cell) >= 0) {
        if (survey->good == 0) {
            survey->drawn = mark;
        }
        survey->good++;
    } else if (survey->good == survey->cells) {
        survey->first_bad = kf_quotation_of(cell);
    }
    kf_span digits = kf_trimmed(cell, "+-");
    if (kf_is_made_of(digits, "0123456789.")) {
        survey->numbers++;
    }
    survey->cells++;
}

kf_survey kf_survey_of(const kf_line *line) {
    kf_survey survey = {0};
    for (int i = 0; i < line->count; i++) {
        kf_span text = line->fields[i].text;
        if (kf_cell_of(text) >= 0 || (line->count > 1 && !kf_is_bare_row(text))) {
            survey_cell(&survey, text);
            continue;
        }
        while (text.length) {
            size_t length = kf_character_length(text);
            survey_cell(&survey, (kf_span){text.text, length});
            text = kf_after(text, length);
        }
    }
    return survey;
}

int kf_picture_end(const kf_line *line, int first) {
    if (first >= line->count) {
        return first;
    }
    int end = first + 1;
    kf_span text = line->fields[first].text;
    while ((!kf_is_bare_row(text) || kf_cell_of(text) >= 0) && end < line->count &&
           line->fields[end].gap <= line->narrowest_gap) {
        end++;
    }
    return end;
}

void kf_add_fields(kf_source *source, kf_grid_draft *draft, const kf_line *line, int first,
                   int end) {
    for (int i = first; i < end; i++) {
        const kf_field *field = &line->fields[i];
        if (i > first && field->gap >= 2 * KF_DELIMITER && field->gap > line->narrowest_gap) {
            kf_refuse(
                source, source->line,
                "ambiguous layout: row %d of the %s has an empty cell; a cell must be 0 or 1, "
                "and grids side by side need the header \"key lock\"",
                draft->rows + 1, kf_role_name(draft->likely));
        }
        if (end - first == 1 && kf_cell_of(field->text) < 0) {
            kf_add_cells(source, draft, field->text);
        } else {
            kf_add_cell(source, draft, field->text);
        }
    }
    kf_finish_row(source, draft);
}

// "Lock and Key" is a title. In a header, each label is a column of its own.
kf_role kf_header_of(const kf_line *line) {
    kf_role first = line->label;
    bool both = false;
    bool after_label = first;
    for (int i = 0; i < line->count; i++) {
        kf_span text = kf_trimmed(line->fields[i].text, ":*");
        kf_role role = kf_role_of(text);
        bool is_label = role || kf_is_answer_label(text);
        bool is_caption = both && kf_is_word(text, "closest opens");
        if (is_caption) {
            break;
        }
        if ((i || line->label) && line->fields[i].gap < 2 && is_label != after_label) {
            return KF_NO_ROLE;
        }
        if (!first) {
            first = role;
        } else if (role && role != first) {
            both = true;
        }
        after_label = is_label;
    }
    return both ? first : KF_NO_ROLE;
}
