// Two pictures side by side, as kf_draw prints them. They are told apart by the gaps between them,
// not by columns, since pasting often strips the indentation.
#include "rows.h"

void kf_add_fields(kf_rows *rows, kf_grid_draft *draft, int first, int end) {
    kf_source *source = rows->pairs->source;
    const kf_line *line = &rows->line;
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
    rows->last_row = source->line;
}

static bool is_picture(const kf_line *line, int first, int end) {
    return end - first > 1 || (end > first && kf_is_bare_row(line->fields[first].text));
}

bool kf_start_beside(kf_rows *rows) {
    const kf_line *line = &rows->line;
    int middle = kf_picture_end(line, 0);
    int end = kf_picture_end(line, middle);
    if (!is_picture(line, 0, middle) || !is_picture(line, middle, end) || line->label) {
        return false;
    }
    kf_span first = line->fields[0].text;
    bool drawn = !kf_trimmed(first, ".#").length;
    bool plainly_drawn = drawn && middle >= KF_MIN_SIZE && end - middle >= KF_MIN_SIZE;
    if (!plainly_drawn && !(rows->under_header && (drawn || kf_is_digit(first.text[0])))) {
        return false;
    }
    if (rows->pairs->count) {
        kf_end_pair(rows->pairs);
    }
    rows->pairs->label = (kf_label){0};
    rows->drafts[0] = rows->drafts[1] = kf_start_grid(rows->pairs, drawn ? KF_DRAWN : KF_DIGITS);
    rows->drafts[1].likely = rows->drafts[0].likely == KF_KEY ? KF_LOCK : KF_KEY;
    rows->open = 2;
    return true;
}

void kf_add_beside(kf_rows *rows) {
    const kf_line *line = &rows->line;
    int first = 0;
    for (int i = 0; i < 2; i++) {
        kf_grid_draft *draft = &rows->drafts[i];
        if (first < line->count && (!draft->rows || !kf_is_square(draft))) {
            int end = kf_picture_end(line, first);
            kf_add_fields(rows, draft, first, end);
            first = end;
        }
    }
    // What is left can only be the placement and its legend. A placement has no "." and no digit.
    for (int i = first; i < line->count; i++) {
        if (!first || kf_among(line->fields[i].text.text[0], ".01")) {
            kf_refuse(rows->pairs->source, rows->pairs->source->line,
                      "ambiguous layout: %s belongs to neither grid of the two side by side, which "
                      "are %d and %d wide and must be square",
                      kf_quotation_of(line->fields[i].text).text, rows->drafts[0].grid.size,
                      rows->drafts[1].grid.size);
        }
    }
}
