#include "base/table.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { INDENT = 2, USUAL_GAP = 2, NARROWEST_LABELS = 12, WIDEST_REPEATED_LABELS = 24 };

void kf_cell(kf_table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cell = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    kf_make_printable(cell, false);
    table->cells = g_renew(char *, table->cells, (size_t)table->count + 1);
    table->cells[table->count++] = cell;
}

void kf_cells(kf_table *table, const char *cells) {
    g_autofree char *copy = g_strdup(cells);
    for (char *rest = copy; rest;) {
        kf_cell(table, "%s", strsep(&rest, "|"));
    }
}

// Adds empty cells up to the end of the row.
static void end_row(kf_table *table) {
    while (table->count % (int)strlen(table->alignment) != 0) {
        kf_cell(table, "%s", "");
    }
}

static void print_markdown(const kf_table *table, kf_document document, int columns) {
    FILE *out = document.out;
    for (int first = 0; first < table->count; first += columns) {
        for (int column = 0; column < columns; column++) {
            fputs("| ", out);
            kf_put_escaped(document, table->cells[first + column]);
            fputc(' ', out);
        }
        fputs("|\n", out);
        if (first == 0) {
            for (int column = 0; column < columns; column++) {
                fputs(table->alignment[column] == 'r' ? "|--:" : "|---", out);
            }
            fputs("|\n", out);
        }
    }
}

// The <div> lets a wide table scroll by itself.
static void print_html(const kf_table *table, kf_document document, int columns) {
    FILE *out = document.out;
    fputs("<div class='table'><table>\n", out);
    for (int first = 0; first < table->count; first += columns) {
        const char *tag = first == 0 ? "th" : "td";
        fputs("<tr>", out);
        for (int column = 0; column < columns; column++) {
            fprintf(out, "<%s%s>", tag, table->alignment[column] == 'r' ? " class='r'" : "");
            kf_put_escaped(document, table->cells[first + column]);
            fprintf(out, "</%s>", tag);
        }
        fputs("</tr>\n", out);
    }
    fputs("</table></div>\n", out);
}

// A table in a terminal. Its first column holds the rows' labels.
enum { LABELS = 0 };
typedef struct {
    const kf_table *table;
    int columns;
    int *widths;
    int gap;
} layout;

// The labels, and then the columns from `first` to before `end`.
static bool is_shown(int column, int first, int end) {
    return column == LABELS || (column >= first && column < end);
}

static int width_of(const layout *l, int first, int end) {
    int width = INDENT - l->gap;
    for (int column = 0; column < l->columns; column++) {
        if (is_shown(column, first, end)) {
            width += l->gap + l->widths[column];
        }
    }
    return width;
}

static bool a_value_has_a_space(const layout *l) {
    for (int i = 0; i < l->table->count; i++) {
        if (i % l->columns != LABELS && strchr(l->table->cells[i], ' ')) {
            return true;
        }
    }
    return false;
}

// The width of the column's widest cell, among those of at most `limit`.
static int widest_cell(const layout *l, int column, int limit) {
    int widest = 0;
    for (int i = column; i < l->table->count; i += l->columns) {
        int width = kf_text_width(l->table->cells[i]);
        if (width > widest && width <= limit) {
            widest = width;
        }
    }
    return widest;
}

static void narrow(layout *l) {
    if (width_of(l, 0, l->columns) <= KF_TERMINAL_WIDTH) {
        return;
    }
    if (!a_value_has_a_space(l)) {
        l->gap = 1;
    }
    int room = KF_TERMINAL_WIDTH - width_of(l, 0, l->columns) + l->widths[LABELS];
    l->widths[LABELS] =
        widest_cell(l, LABELS, room >= NARROWEST_LABELS ? room : WIDEST_REPEATED_LABELS);
}

static void print_plain_row(FILE *out, const layout *l, char *const *cells, int first, int end) {
    int spaces = INDENT; // are held back until text follows, so that no line ends in them
    for (int column = 0; column < l->columns; column++) {
        if (!is_shown(column, first, end)) {
            continue;
        }
        int slack = l->widths[column] - kf_text_width(cells[column]);
        int before = l->table->alignment[column] == 'r' ? slack : 0;
        spaces += before;
        if (*cells[column]) {
            fprintf(out, "%*s%s", spaces, "", cells[column]);
            spaces = 0;
        }
        if (slack < 0) {
            fputc('\n', out);
            spaces = width_of(l, 0, 0) + l->gap;
        } else {
            spaces += slack - before + l->gap;
        }
    }
    fputc('\n', out);
}

// The end of the columns that can be shown together, from `first` on.
static int end_of_part(const layout *l, int first) {
    int end = l->columns;
    while (l->table->fits && end > first + 1 && width_of(l, first, end) > KF_TERMINAL_WIDTH) {
        end--;
    }
    return end;
}

static void print_plain(const kf_table *table, FILE *out, int columns) {
    layout l = {table, columns, g_new0(int, (size_t)columns), .gap = USUAL_GAP};
    for (int column = 0; column < columns; column++) {
        l.widths[column] = widest_cell(&l, column, INT_MAX);
    }
    if (table->fits) {
        narrow(&l);
    }
    int first = LABELS + 1;
    do {
        int end = end_of_part(&l, first);
        for (int row = 0; row < table->count; row += columns) {
            print_plain_row(out, &l, table->cells + row, first, end);
        }
        fputs(end < columns ? "\n" : "", out);
        first = end;
    } while (first < columns);
    free(l.widths);
}

static void print_and_empty(kf_table *table, kf_document document) {
    end_row(table);
    int columns = (int)strlen(table->alignment);
    switch (document.markup) {
    case KF_PLAIN:
        print_plain(table, document.out, columns);
        break;
    case KF_MARKDOWN:
        print_markdown(table, document, columns);
        break;
    case KF_HTML:
        print_html(table, document, columns);
        break;
    }
    for (int i = 0; i < table->count; i++) {
        free(table->cells[i]);
    }
    free((void *)table->cells);
    table->cells = NULL;
    table->count = 0;
}

void kf_table_print(kf_table *table, FILE *out, bool markdown) {
    print_and_empty(table, (kf_document){out, markdown ? KF_MARKDOWN : KF_PLAIN});
}

void kf_put_table(kf_document document, kf_table *table) {
    print_and_empty(table, document);
    if (document.markup != KF_HTML) {
        fputc('\n', document.out);
    }
}
