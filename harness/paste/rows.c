#include "paste/rows.h"

#include "paste/beside.h"

// A lone "#####" or "..." decorates a title.
static bool is_ornament(const kf_rows *rows) {
    const kf_grid_draft *draft = &rows->drafts[0];
    int bumps = 0;
    int kept = kf_min(draft->grid.size, KF_MAX_SIZE);
    for (int column = 0; column < kept; column++) {
        bumps += draft->grid.cell[0][column];
    }
    return rows->open == 1 && draft->form == KF_DRAWN && draft->rows == 1 && !draft->label.firm &&
           (bumps == 0 || bumps == kept);
}

static void refuse_stray(kf_rows *rows, const kf_grid_draft *draft) {
    kf_source *source = rows->pairs->source;
    if (rows->stray.good < rows->stray.cells) {
        kf_refuse_cell(source, draft, rows->stray_line, rows->stray.first_bad);
    } else {
        kf_refuse(source, rows->stray_line, "the %s has rows of %d cells; its size must be 3 to 20",
                  kf_role_name(draft->likely), rows->stray.cells);
    }
}

// A grid that is not square may have gone wrong earlier: a first row with a bad cell passes for a
// title, and a grid that lacks a row runs on past an empty one.
static void blame_earlier_line(kf_rows *rows) {
    kf_grid_draft above = rows->drafts[0];
    if (rows->rows_before_gap) {
        above.rows = rows->rows_before_gap;
    }
    const kf_survey *stray = &rows->stray;
    bool stray_fits = rows->stray_line == above.line - 1 && stray->cells == above.grid.size &&
                      (stray->good || stray->numbers);
    if (stray_fits && above.rows == above.grid.size - 1) {
        refuse_stray(rows, &above);
    } else if (rows->rows_before_gap) {
        kf_finish_grid(rows->pairs->source, &above);
    }
}

void kf_end_rows(kf_rows *rows) {
    if (rows->open && !is_ornament(rows)) {
        if (!kf_is_square(&rows->drafts[0])) {
            blame_earlier_line(rows);
        }
        for (int i = 0; i < rows->open; i++) {
            kf_add_grid(rows->pairs, &rows->drafts[i]);
        }
        rows->pairs->last_line = rows->last_row;
        kf_settle_pair(rows->pairs);
    }
    rows->open = rows->rows_before_gap = 0;
}

static bool is_unfinished(const kf_rows *rows) {
    return rows->open && (rows->drafts[0].rows < rows->drafts[0].grid.size ||
                          (rows->open == 2 && !kf_is_square(&rows->drafts[1])));
}

static void add_row(kf_rows *rows, int first, int end) {
    kf_source *source = rows->pairs->source;
    kf_add_fields(source, &rows->drafts[0], &rows->line, first, end);
    rows->last_row = source->line;
}

// "000 100 011" is a whole grid.
static bool read_grid_on_line(kf_rows *rows, kf_form form) {
    const kf_line *line = &rows->line;
    for (int i = 0; i < line->count; i++) {
        kf_span text = line->fields[i].text;
        if (!kf_is_bare_row(text) || kf_cell_of(text) >= 0 || line->count < KF_MIN_SIZE) {
            return false;
        }
    }
    kf_end_rows(rows);
    rows->drafts[0] = kf_start_grid(rows->pairs, form);
    rows->open = 1;
    for (int i = 0; i < line->count; i++) {
        add_row(rows, i, i + 1);
    }
    kf_end_rows(rows);
    return true;
}

static void read_row(kf_rows *rows, const kf_survey *survey) {
    kf_pairs *pairs = rows->pairs;
    kf_grid_draft *draft = &rows->drafts[0];
    kf_form form = survey->drawn ? KF_DRAWN : KF_DIGITS;
    kf_role label = rows->line.label;
    bool full = rows->open && kf_is_square(draft);
    bool key_is_full = full && pairs->sizes[0] && pairs->count != 1;
    bool after_ornament =
        is_ornament(rows) &&
        (form != KF_DRAWN || (rows->rows_before_gap && survey->cells != draft->grid.size));
    bool labels_new_grid = label && (full || label != draft->label.role);
    if (key_is_full || after_ornament || labels_new_grid) {
        kf_end_rows(rows);
    }
    if (label && !rows->open) {
        pairs->label = (kf_label){label, true};
    }
    if (!rows->open && pairs->lock_first && !pairs->label.role) {
        kf_refuse(pairs->source, pairs->source->line,
                  "ambiguous layout: a header names the lock first, but these rows are not side "
                  "by side; label each grid");
    }
    if (!is_unfinished(rows) && read_grid_on_line(rows, form)) {
        return;
    }
    if (!rows->open) {
        *draft = kf_start_grid(pairs, form);
        rows->open = 1;
    } else if (kf_is_square(draft) || survey->cells != draft->grid.size) {
        blame_earlier_line(rows);
    }
    if (draft->rows >= KF_MIN_SIZE && kf_is_square(draft)) {
        kf_refuse(pairs->source, pairs->source->line,
                  "ambiguous layout: the %s has rows of %d cells, but this is row %d; part grids "
                  "with an empty row or a label, or lead with a line \"M N\"",
                  kf_role_name(draft->likely), draft->grid.size, draft->rows + 1);
    }
    add_row(rows, 0, rows->line.count);
}

// The size that "4" or "N=4" gives, or -1.
static int size_of(kf_span text, const char *name) {
    if (text.length > 2 && kf_is_word((kf_span){text.text, 2}, name)) {
        text = kf_after(text, 2);
    }
    if (text.length > 9 || !kf_is_made_of(text, "0123456789") || kf_is_bare_row(text)) {
        return -1;
    }
    int size = 0;
    for (size_t i = 0; i < text.length; i++) {
        size = 10 * size + text.text[i] - '0';
    }
    return size;
}

static bool read_sizes(kf_rows *rows, const kf_survey *survey) {
    const kf_field *fields = rows->line.fields;
    if (rows->line.count != 2 || rows->line.label || survey->good == 2 || is_unfinished(rows)) {
        return false;
    }
    const int sizes[] = {size_of(fields[0].text, "M="), size_of(fields[1].text, "N=")};
    if (sizes[0] < 0 || sizes[1] < 0) {
        return false;
    }
    kf_pairs *pairs = rows->pairs;
    kf_end_rows(rows);
    kf_end_pair(pairs);
    pairs->sizes_line = pairs->source->line;
    for (int i = 0; i < 2; i++) {
        pairs->sizes[i] = sizes[i];
        if (pairs->sizes[i] < KF_MIN_SIZE || pairs->sizes[i] > KF_MAX_SIZE) {
            kf_refuse(pairs->source, pairs->sizes_line,
                      "the %s's size is given as %d; it must be 3 to 20", i ? "lock" : "key",
                      pairs->sizes[i]);
        }
    }
    return true;
}

static bool looks_like_row(const kf_survey *survey) {
    return survey->cells >= 2 &&
           (survey->numbers == survey->cells || 2 * survey->good > survey->cells);
}

// A title may hold numbers, so a line with a bad cell is a row only in a row's company.
static bool is_row(const kf_rows *rows, const kf_survey *survey) {
    const kf_line *line = &rows->line;
    bool fits = rows->open && survey->cells == rows->drafts[0].grid.size;
    kf_span first = line->fields[0].text;
    if (!rows->open && first.length > 1 && first.text[0] == '#' && kf_is_digit(first.text[1])) {
        return false; // "#10" numbers a puzzle
    }
    if (survey->good == survey->cells) {
        // Alone, "1" or "10" counts the puzzles or gives a size.
        return survey->cells >= KF_MIN_SIZE || (line->count > 1 && !survey->drawn) ||
               is_unfinished(rows) || (survey->cells == 2 && first.text[0] == '0');
    }
    if (is_unfinished(rows) && !is_ornament(rows) && !line->label) {
        return looks_like_row(survey) || (fits && survey->good) ||
               survey->good >= rows->drafts[0].grid.size - 1;
    }
    return (line->count >= KF_MIN_SIZE && survey->numbers == survey->cells && survey->good) ||
           (fits && 2 * survey->good > survey->cells);
}

static void note_stray(kf_rows *rows, const kf_survey *survey) {
    kf_source *source = rows->pairs->source;
    // Two such lines together are rows, unless they are a count and a size: "12" and "20".
    bool follows_its_like =
        rows->stray_line == source->line - 1 && rows->stray.cells == survey->cells;
    bool all_good = rows->stray.good == survey->cells && survey->good == survey->cells;
    if (follows_its_like && looks_like_row(survey) && looks_like_row(&rows->stray) &&
        (survey->cells >= KF_MIN_SIZE || all_good)) {
        kf_grid_draft draft = kf_start_grid(rows->pairs, survey->drawn ? KF_DRAWN : KF_DIGITS);
        refuse_stray(rows, &draft);
    }
    rows->stray = *survey;
    rows->stray_line = source->line;
}

// Under a wide drawing comes a third picture, which repeats the lock.
static bool is_placement(const kf_rows *rows) {
    const kf_field *fields = rows->line.fields;
    if (rows->line.count < 3 || rows->line.label) {
        return false;
    }
    bool is_caption = kf_is_word(fields[0].text, "closest opens") &&
                      kf_is_word(fields[1].text, "placement: with:");
    return is_caption || (rows->in_placement && kf_is_word(fields[0].text, "_ o # X"));
}

// False unless the line starts two grids side by side, or goes on with them.
static bool read_beside(kf_rows *rows, const kf_survey *survey) {
    kf_source *source = rows->pairs->source;
    if (!rows->open &&
        kf_start_beside(rows->pairs, rows->drafts, &rows->line, rows->under_header)) {
        rows->open = 2;
    } else if (rows->open != 2 || (!is_unfinished(rows) && !looks_like_row(survey))) {
        return false;
    }
    kf_add_beside(source, rows->drafts, &rows->line);
    rows->last_row = source->line;
    return true;
}

// False if the line is prose.
static bool read_fields(kf_rows *rows) {
    const kf_line *line = &rows->line;
    kf_role first_column = kf_header_of(line);
    rows->in_placement = !first_column && is_placement(rows);
    if (first_column || rows->in_placement) {
        kf_end_rows(rows);
        rows->under_header = first_column != KF_NO_ROLE;
        if (first_column) {
            rows->pairs->lock_first = first_column == KF_LOCK;
            rows->pairs->label = (kf_label){0};
        }
        return true;
    }
    if (!line->count) {
        return false;
    }
    kf_survey survey = kf_survey_of(line);
    if (read_sizes(rows, &survey) || read_beside(rows, &survey)) {
        return true;
    }
    if (rows->open < 2 && is_row(rows, &survey)) {
        read_row(rows, &survey);
        return true;
    }
    kf_end_rows(rows);
    note_stray(rows, &survey);
    return false;
}

void kf_read_row_line(kf_rows *rows) {
    kf_source *source = rows->pairs->source;
    bool is_plain = kf_peek_line(source, &rows->line);
    if (is_plain && !rows->line.count && !rows->line.label) {
        if (!is_unfinished(rows)) {
            kf_end_rows(rows);
        } else if (!rows->rows_before_gap && rows->open == 1) {
            rows->rows_before_gap = rows->drafts[0].rows;
        }
    } else if (!is_plain || !read_fields(rows)) {
        kf_end_rows(rows);
        rows->in_placement = false;
        if (!is_plain) {
            rows->under_header = false;
        }
        return;
    }
    kf_take(source, rows->line.length);
}
