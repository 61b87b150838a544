#include "bench/reports/view.h"

#include "base/table.h"
#include "bench/reports/figures.h"

typedef struct {
    const kf_row *row;
    int scope;
} line;

// The lines and columns of one result's table.
typedef struct {
    const kf_result *result;
    line lines[KF_MAX_BUILDS];
    kf_column columns[KF_MOST_COLUMNS + KF_FAMILIES];
    int line_count, column_count;
} sheet;

static char *text_at(const sheet *s, line at, kf_column column) {
    return kf_cell_text(column.content, s->result, at.row,
                        column.scope == KF_OF_THE_LINE ? at.scope : column.scope);
}

static bool is_filled(const sheet *s, line at, kf_column column) {
    g_autofree char *text = text_at(s, at, column);
    return *text;
}

static void add_columns(sheet *s, const kf_view *view) {
    for (int i = 0; i < KF_MOST_COLUMNS && view->columns[i].content; i++) {
        kf_column column = view->columns[i];
        bool repeats = column.scope == KF_EACH_FAMILY;
        for (int family = 0; family < (repeats ? s->result->family_count : 1); family++) {
            column.scope = repeats ? family : column.scope;
            s->columns[s->column_count++] = column;
        }
    }
}

static void add_line(sheet *s, line at) {
    for (int i = 1; i < s->column_count; i++) {
        if (is_filled(s, at, s->columns[i])) {
            s->lines[s->line_count++] = at;
            return;
        }
    }
}

static void add_lines(sheet *s, const kf_view *view) {
    if (view->by_scope) {
        for (int scope = 0; scope < KF_SCOPES; scope++) {
            if (kf_has_scope(s->result, scope)) {
                add_line(s, (line){&s->result->rows[1], scope});
            }
        }
    } else {
        kf_row_list rows = kf_rows_in(s->result, view->lines);
        for (int i = 0; i < rows.count; i++) {
            add_line(s, (line){rows.at[i], KF_OVERALL});
        }
    }
}

static void drop_empty_columns(sheet *s) {
    int kept = 0;
    for (int i = 0; i < s->column_count; i++) {
        bool filled = false;
        for (int at = 0; at < s->line_count; at++) {
            filled |= is_filled(s, s->lines[at], s->columns[i]);
        }
        s->columns[kept] = s->columns[i];
        kept += filled;
    }
    s->column_count = kept;
}

static char *filled_in(const char *title, const kf_result *result) {
    g_autofree char *confidence = g_strdup_printf("%.4g%%", 100 * result->confidence);
    GString *text = g_string_new(title);
    g_string_replace(text, "{confidence}", confidence, 0);
    g_string_replace(text, "{baseline}", result->baseline, 0);
    return g_string_free(text, FALSE);
}

static void note_marks(kf_marks *marks, const sheet *s, line at, kf_column column,
                       const char *text) {
    bool names_scope = !column.title || column.content == KF_SCOPE_TITLE;
    marks->repeats |= names_scope && kf_repeats(s->result, column.title ? at.scope : column.scope);
    marks->unsteady |= kf_is_figure(column.content) && g_str_has_prefix(text, KF_UNSTEADY_MARK);
}

void kf_print_view(kf_document document, const kf_view *view, const kf_result *result,
                   kf_marks *marks) {
    sheet s = {.result = result};
    add_columns(&s, view);
    add_lines(&s, view);
    drop_empty_columns(&s);
    if (!s.line_count) {
        return;
    }
    if (view->heading) {
        g_autofree char *heading = filled_in(view->heading, result);
        kf_heading(document, heading);
    }
    char alignment[G_N_ELEMENTS(s.columns) + 1] = "";
    kf_table table = {.alignment = alignment, .fits = view->fits};
    for (int i = 0; i < s.column_count; i++) {
        kf_column column = s.columns[i];
        g_autofree char *title =
            column.title ? filled_in(column.title, result) : kf_scope_title(result, column.scope);
        kf_cell(&table, "%s", title);
        alignment[i] = kf_is_figure(column.content) ? 'r' : 'l';
    }
    for (int at = 0; at < s.line_count; at++) {
        for (int i = 0; i < s.column_count; i++) {
            g_autofree char *text = text_at(&s, s.lines[at], s.columns[i]);
            int widest = document.markup == KF_PLAIN ? s.columns[i].widest : 0;
            kf_cell(&table, "%s", widest ? kf_clipped(text, widest) : text);
            note_marks(marks, &s, s.lines[at], s.columns[i], text);
        }
    }
    kf_put_table(document, &table);
}
