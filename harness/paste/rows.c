#include "paste/rows.h"

#include "paste/line.h"

static bool is_empty(const kf_line *line) {
    return line->length && !line->count && !line->label.kind;
}

// True if it passed any empty rows.
static bool next_line(kf_source *source, kf_line *line, bool pass_empty_rows) {
    int taken = 0;
    do {
        kf_take(source, line->length);
        kf_peek_line(source, 0, line);
        taken++;
    } while (pass_empty_rows && is_empty(line));
    return taken > 1;
}

static bool is_all_good(const kf_line *line) {
    return line->count && line->good == line->count;
}

// A row, perhaps with bad cells; but "60059" is a title.
static bool is_like_a_row(const kf_line *line) {
    bool is_one_number = !line->narrowest_gap && line->count < 7 && 2 * line->good <= line->count;
    return line->count >= 2 &&
           (2 * line->good > line->count || (line->numbers == line->count && !is_one_number));
}

// As "000 100 011" is.
static bool is_whole_grid(const kf_line *line) {
    return is_all_good(line) && !line->narrowest_gap &&
           kf_run_end(line, kf_run_end(line, 0)) < line->count;
}

// A title may hold numbers, "10" may count the puzzles, and "#####" may be an ornament. Such a line
// is a row only if the next is like it.
static bool starts_grid(kf_source *source, const kf_line *line) {
    int marks = 0;
    for (int i = 0; i < line->count; i++) {
        marks += line->cells[i].text.text[0] == '#';
    }
    bool is_ornament = line->is_drawn && (marks == 0 || marks == line->count) && !line->label.kind;
    if (is_all_good(line) && !is_ornament &&
        (line->count >= KF_MIN_SIZE || (line->count == 2 && line->narrowest_gap))) {
        return true;
    }
    if (!is_like_a_row(line) || (line->count < KF_MIN_SIZE && !is_all_good(line))) {
        return false;
    }
    kf_line next;
    size_t at = line->length;
    for (kf_peek_line(source, at, &next); is_ornament && is_empty(&next);
         kf_peek_line(source, at, &next)) {
        at += next.length;
    }
    bool is_ragged_drawing = is_ornament && at == line->length && is_all_good(&next);
    return is_like_a_row(&next) && next.is_drawn == line->is_drawn &&
           (next.count == line->count || is_ragged_drawing) &&
           (line->count >= KF_MIN_SIZE || is_all_good(&next));
}

// Is this line one more row of the grid, good or bad?
static bool goes_on(const kf_pairs *pairs, const kf_draft_grid *draft, const kf_line *line) {
    if (line->label.kind && (kf_is_square(draft) || line->label.role != draft->likely)) {
        return false;
    }
    if (!kf_is_square(draft)) {
        return is_all_good(line) || is_like_a_row(line) ||
               (line->count == draft->grid.size && line->good);
    }
    bool lock_follows = pairs->sizes[0] && !pairs->count;
    return !lock_follows && is_like_a_row(line) && line->is_drawn == draft->is_drawn &&
           !is_whole_grid(line) && line->count >= KF_MIN_SIZE &&
           (is_all_good(line) || line->count == draft->grid.size);
}

static void add_row(kf_source *source, kf_draft_grid *draft, const kf_line *line, int first,
                    int end) {
    for (int i = first; i < end; i++) {
        int gap = i > first ? line->cells[i].gap : 0;
        if (gap > line->narrowest_gap &&
            (gap >= 2 * KF_DELIMITER || (!line->narrowest_gap && is_all_good(line)))) {
            kf_refuse(
                source, source->line,
                "ambiguous layout: row %d of the %s has an empty cell; a cell must be 0 or 1, "
                "and grids side by side need the header \"key lock\"",
                draft->rows + 1, kf_role_name(draft->likely));
        }
        kf_add_cell(source, draft, line->cells[i].text);
    }
    kf_finish_row(source, draft);
}

static void read_grid(kf_pairs *pairs, kf_line *line, kf_lead lead) {
    kf_source *source = pairs->source;
    lead.label = line->label.kind ? line->label : lead.label;
    kf_draft_grid draft = kf_start_grid(pairs, lead);
    draft.form = KF_STACKED;
    draft.is_drawn = line->is_drawn;
    kf_draft_grid before_gap = {0}; // a grid that lacks a row runs on past an empty one
    bool has_more = !is_whole_grid(line);
    for (int first = 0; !has_more && first < line->count; first = kf_run_end(line, first)) {
        add_row(source, &draft, line, first, kf_run_end(line, first));
    }
    kf_take(source, has_more ? 0 : line->length);
    while (has_more) {
        if (before_gap.rows && (kf_is_square(&draft) || line->count != draft.grid.size)) {
            kf_finish_grid(source, &before_gap);
        } else if (draft.rows >= KF_MIN_SIZE && kf_is_square(&draft)) {
            kf_refuse(source, source->line,
                      "ambiguous layout: the %s has rows of %d cells, but this is row %d; part "
                      "grids with an empty row or a label, or lead with a line \"M N\"",
                      kf_role_name(draft.likely), draft.grid.size, draft.rows + 1);
        }
        add_row(source, &draft, line, 0, line->count);
        if (line->comment.kind == KF_LABEL && draft.lead.label.kind != KF_LABEL) {
            draft.lead.label = line->comment;
        }
        if (next_line(source, line, !kf_is_square(&draft)) && !before_gap.rows) {
            before_gap = draft;
        }
        has_more = goes_on(pairs, &draft, line);
    }
    kf_add_grid(pairs, &draft);
}

// Pictures are told apart by the gaps between them, since pasting often strips the indentation.
// Digits count only under a header.
static bool starts_two_grids(const kf_pairs *pairs, const kf_line *line) {
    int middle = kf_run_end(line, 0);
    if (line->label.kind || middle < KF_MIN_SIZE ||
        kf_run_end(line, middle) - middle < KF_MIN_SIZE ||
        kf_cell_of(line->cells[0].text, line->is_drawn) < 0 || line->good < 2 * KF_MIN_SIZE - 1) {
        return false;
    }
    bool under_header = pairs->heading.kind == KF_LIST;
    return line->is_drawn ? under_header || line->narrowest_gap
                          : under_header && !is_whole_grid(line);
}

static void read_two_grids(kf_pairs *pairs, kf_line *line) {
    kf_source *source = pairs->source;
    if (pairs->count) {
        kf_end_pair(pairs);
    }
    kf_draft_grid drafts[2] = {kf_start_grid(pairs, (kf_lead){.joint = '='})};
    drafts[0].form = KF_BESIDE;
    drafts[0].is_drawn = line->is_drawn;
    drafts[1] = drafts[0];
    drafts[1].likely = kf_other_role(drafts[0].likely);
    for (bool is_unfinished = true; is_unfinished ? line->count : is_like_a_row(line);) {
        int cell = 0;
        for (int i = 0; i < 2; i++) {
            if (cell < line->count && (!drafts[i].rows || !kf_is_square(&drafts[i]))) {
                add_row(source, &drafts[i], line, cell, kf_run_end(line, cell));
                cell = kf_run_end(line, cell);
            }
        }
        // What is left can only be a report's placement and its legend, with no "." and no digit.
        for (int i = cell; i < line->count; i++) {
            if (!cell || kf_among(line->cells[i].text.text[0], ".01")) {
                kf_refuse(source, source->line,
                          "ambiguous layout: %s belongs to neither grid of the two side by side, "
                          "which are %d and %d wide and must be square",
                          kf_quotation_of(line->cells[i].text).text, drafts[0].grid.size,
                          drafts[1].grid.size);
            }
        }
        is_unfinished = !kf_is_square(&drafts[0]) || !kf_is_square(&drafts[1]);
        next_line(source, line, is_unfinished);
    }
    kf_add_grid(pairs, &drafts[0]);
    kf_add_grid(pairs, &drafts[1]);
}

// The size that "4" or "N=4" gives, or -1.
static int size_of(kf_span text, const char *name) {
    if (text.length > 2 && kf_is_word((kf_span){text.text, 2}, name)) {
        text = kf_after(text, 2);
    }
    int size = text.length <= 9 && kf_is_made_of(text, "0123456789") ? 0 : -1;
    for (size_t i = 0; size >= 0 && i < text.length; i++) {
        size = 10 * size + text.text[i] - '0';
    }
    return size;
}

static bool read_sizes(kf_pairs *pairs, const kf_line *line) {
    if (line->count != 2 || line->good == 2 || line->label.kind || !line->narrowest_gap) {
        return false;
    }
    const int sizes[] = {size_of(line->cells[0].text, " m= "),
                         size_of(line->cells[1].text, " n= ")};
    if (sizes[0] < 0 || sizes[1] < 0) {
        return false;
    }
    kf_end_pair(pairs);
    pairs->sizes_line = pairs->source->line;
    for (int i = 0; i < 2; i++) {
        pairs->sizes[i] = sizes[i];
        if (sizes[i] < KF_MIN_SIZE || sizes[i] > KF_MAX_SIZE) {
            kf_refuse(pairs->source, pairs->sizes_line,
                      "the %s's size is given as %d; it must be 3 to 20", i ? "lock" : "key",
                      sizes[i]);
        }
    }
    kf_take(pairs->source, line->length);
    return true;
}

// Under a wide drawing comes a third picture, which repeats the lock.
static bool skip_placement(kf_source *source, kf_line *line) {
    if (line->count < KF_MIN_SIZE || !kf_is_word(line->cells[0].text, " closest opens ") ||
        !kf_is_word(line->cells[1].text, " placement: with: ")) {
        return false;
    }
    do {
        next_line(source, line, false);
    } while (line->count >= KF_MIN_SIZE && kf_is_word(line->cells[0].text, " _ o # x "));
    return true;
}

bool kf_read_rows(kf_pairs *pairs, kf_lead lead) {
    kf_line line;
    kf_peek_line(pairs->source, 0, &line);
    if (read_sizes(pairs, &line) || skip_placement(pairs->source, &line)) {
        return true;
    }
    if (starts_two_grids(pairs, &line)) {
        read_two_grids(pairs, &line);
    } else if (starts_grid(pairs->source, &line)) {
        read_grid(pairs, &line, lead);
    } else {
        return false;
    }
    pairs->last_line--; // the line after the rows has come
    kf_release_pair(pairs);
    return true;
}
