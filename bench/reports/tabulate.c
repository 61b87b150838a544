#include "bench/reports/tabulate.h"

#include "base/table.h"

#include <math.h>
#include <string.h>

// "HEAD~3", from "my_idea@HEAD~3:gcc".
static char *revision_of(const kf_row *row) {
    const char *mark = strchr(row->label, '@');
    return mark && row->subject ? g_strndup(mark + 1, strcspn(mark + 1, ":"))
                                : g_strdup("work tree");
}

static char *any_count(int count) {
    return g_strdup(count ? kf_commas((uint64_t)count).text : "");
}

static char *any_multiple(double multiple) {
    return g_strdup(multiple > 0 ? kf_times(multiple).text : "");
}

static double most_over_floor(const kf_result *result, const kf_row *row) {
    double most = 0;
    for (int family = 0; family < result->family_count; family++) {
        most = fmax(most, row->times[family].over_floor);
    }
    return most;
}

static char *whole_time(kf_wall_time whole) {
    return g_strdup_printf("%s ±%.0f%%", kf_duration(whole.mean * 1e9).text,
                           ceil(100 * whole.deviation / whole.mean));
}

// The two come from different processes, so the share is rough.
static char *share_of_set_up(const kf_row *row) {
    double share = row->setup_seconds / row->whole.time.mean;
    return share > 0.5 ? g_strdup("most") : g_strdup_printf("%.0f%%", 100 * share);
}

// The worst puzzle gives no verdict, and neither does a part of a file.
static char *part_of_ratio(kf_content content, const kf_result *result, const kf_row *row,
                           int scope) {
    static const char *const directions[] = {
        [KF_UNSURE] = "unsure", [KF_TIE] = "tied", [KF_FASTER] = "faster", [KF_SLOWER] = "slower"};
    static const char *const passes[] = {[KF_UNSURE] = "unsure",
                                         [KF_TIE] = "within",
                                         [KF_FASTER] = "beyond",
                                         [KF_SLOWER] = "beyond"};
    kf_ratio ratio = scope == KF_STEP ? row->over_previous : row->times[scope].over_a;
    if (ratio.value == 0) {
        return g_strdup(content == KF_DIRECTION && scope == KF_OVERALL ? "is A" : "");
    }
    if (content == KF_RATIO) {
        return g_strconcat(ratio.disturbed ? KF_UNSTEADY_MARK : "", kf_ratio_text(ratio.value).text,
                           NULL);
    }
    if (content == KF_INTERVAL) {
        return g_strconcat(kf_bound_text(ratio.low).text, " to ", kf_bound_text(ratio.high).text,
                           NULL);
    }
    if (scope == KF_WORST || result->cut_short_at) {
        return g_strdup("");
    }
    return g_strdup(content == KF_DIRECTION ? directions[kf_direction_of(ratio)]
                                            : passes[ratio.verdict]);
}

char *kf_cell_text(kf_content content, const kf_result *result, const kf_row *row, int scope) {
    switch (content) {
    case KF_NO_CONTENT:
        return g_strdup("");
    case KF_LABEL:
        return g_strdup(row->label);
    case KF_TITLE:
        return kf_row_title(row);
    case KF_RANKING_TITLE:
        return kf_ranking_title(result, row);
    case KF_SCOPE_TITLE:
        return kf_scope_title(result, scope);
    case KF_REVISION:
        return revision_of(row);
    case KF_SUBJECT:
        return g_strdup(row->subject ? row->subject : "");
    case KF_IDEA:
        return g_strdup(row->description);
    case KF_COMPILER:
        return g_strdup(row->compiler);
    case KF_FLAGS:
        return g_strdup(row->flags);
    case KF_COMMIT:
        return g_strdup(row->commit);
    case KF_TIME:
        return g_strdup(kf_time_text(&row->times[scope]).text);
    case KF_TIME_WITH_INTERVAL:
        return g_strdup(row->kind == KF_WRONG_ROW && scope == KF_OVERALL
                            ? "WRONG"
                            : kf_time_with_interval(&row->times[scope]).text);
    case KF_TIME_OF_A:
        return g_strdup(kf_time_text(&result->rows[0].times[scope]).text);
    case KF_SPEED_UP:
        return any_multiple(row->kind == KF_FLOOR_ROW ? 0 : row->times[scope].speed_up);
    case KF_OVER_FLOOR:
        return any_multiple(row->times[scope].over_floor);
    case KF_MOST_OVER_FLOOR:
        return any_multiple(most_over_floor(result, row));
    case KF_MET:
        return any_count(row->met);
    case KF_WHOLE_PUZZLES:
        return any_count(row->whole.puzzles);
    case KF_WHOLE_TIME:
        return row->whole.puzzles ? whole_time(row->whole.time) : g_strdup("");
    case KF_WHOLE_TIME_A_PUZZLE:
        return g_strdup(row->whole.puzzles ? kf_duration(kf_whole_ns(row)).text : "");
    case KF_SET_UP:
        return g_strdup(row->setup_seconds > 0 ? kf_duration(row->setup_seconds * 1e9).text : "");
    case KF_SHARE_OF_SET_UP:
        return row->setup_seconds > 0 && row->whole.puzzles ? share_of_set_up(row) : g_strdup("");
    case KF_UNSETTLED:
        return g_strdup(row->unsettled ? "keeps growing, which is counted" : "");
    case KF_RATIO:
    case KF_INTERVAL:
    case KF_DIRECTION:
    case KF_PASSES_MARGIN:
        break;
    }
    return part_of_ratio(content, result, row, scope);
}

typedef struct {
    const kf_row *row;
    int scope; // only in a table by scope
    bool is_shown;
} table_line;

static int list_lines(const kf_table_spec *spec, const kf_result *result, table_line *lines) {
    int count = 0;
    if (spec->by_scope) {
        for (int scope = 0; scope < KF_SCOPES; scope++) {
            if (kf_has_scope(result, scope)) {
                lines[count++] = (table_line){.row = &result->rows[1], .scope = scope};
            }
        }
    } else {
        for (kf_row_list rows = kf_rows_in(result, spec->lines); count < rows.count; count++) {
            lines[count] = (table_line){.row = rows.at[count]};
        }
    }
    return count;
}

// The lines and columns that a table has for one result.
typedef struct {
    const kf_table_spec *spec;
    const kf_result *result;
    table_line lines[KF_MAX_BUILDS];
    kf_column columns[KF_MOST_COLUMNS + KF_FAMILIES];
    int line_count, column_count;
} table_shape;

static char *text_at(const table_shape *shape, const table_line *line, kf_column column) {
    int scope = shape->spec->by_scope ? line->scope : column.scope;
    return kf_cell_text(column.content, shape->result, line->row, scope);
}

// A cell that is not empty brings in its column and its line.
static void offer_column(table_shape *shape, kf_column column) {
    bool is_shown = false;
    for (table_line *line = shape->lines; line < shape->lines + shape->line_count; line++) {
        g_autofree char *text = text_at(shape, line, column);
        if (*text) {
            is_shown = line->is_shown = true;
        }
    }
    if (is_shown) {
        shape->columns[shape->column_count++] = column;
    }
}

static table_shape shape_of(const kf_table_spec *spec, const kf_result *result) {
    table_shape shape = {
        .spec = spec, .result = result, .columns = {spec->columns[0]}, .column_count = 1};
    shape.line_count = list_lines(spec, result, shape.lines);
    for (int i = 1; i < KF_MOST_COLUMNS; i++) {
        kf_column column = spec->columns[i];
        if (column.scope == KF_EACH_FAMILY) {
            for (column.scope = 0; column.scope < result->family_count; column.scope++) {
                offer_column(&shape, column);
            }
        } else {
            offer_column(&shape, column);
        }
    }
    return shape;
}

static char *filled_in(const char *title, const kf_result *result) {
    g_autofree char *confidence = g_strdup_printf("%.4g%%", 100 * result->confidence);
    GString *text = g_string_new(title);
    g_string_replace(text, "{confidence}", confidence, 0);
    g_string_replace(text, "{baseline}", result->baseline, 0);
    return g_string_free_and_steal(text);
}

static bool is_figure(kf_content content) {
    return content >= KF_TIME;
}

kf_marks kf_tabulate(kf_document document, const kf_table_spec *spec, const kf_result *result) {
    table_shape shape = shape_of(spec, result);
    if (shape.column_count == 1) {
        return 0;
    }
    if (spec->heading) {
        g_autofree char *heading = filled_in(spec->heading, result);
        kf_heading(document, heading);
    }
    char alignment[G_N_ELEMENTS(shape.columns) + 1] = "";
    kf_table table = {.alignment = alignment, .fits = spec->fits};
    kf_marks marks = 0;
    for (int i = 0; i < shape.column_count; i++) {
        kf_column column = shape.columns[i];
        g_autofree char *title =
            column.title ? filled_in(column.title, result) : kf_scope_title(result, column.scope);
        kf_cell(&table, "%s", title);
        alignment[i] = is_figure(column.content) ? 'r' : 'l';
        marks |= column.title ? 0 : kf_marks_of_scope(result, column.scope);
    }
    for (const table_line *line = shape.lines; line < shape.lines + shape.line_count; line++) {
        if (!line->is_shown) {
            continue;
        }
        marks |= spec->by_scope ? kf_marks_of_scope(result, line->scope) : 0;
        for (int i = 0; i < shape.column_count; i++) {
            kf_column column = shape.columns[i];
            g_autofree char *text = text_at(&shape, line, column);
            bool is_clipped = column.widest && document.markup == KF_PLAIN;
            kf_cell(&table, "%s", is_clipped ? kf_clipped(text, column.widest) : text);
            if (is_figure(column.content) && g_str_has_prefix(text, KF_UNSTEADY_MARK)) {
                marks |= KF_SHOWS_UNSTEADY;
            }
        }
    }
    kf_put_table(document, &table);
    return marks;
}
