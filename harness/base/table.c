#include "table.h"

#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// To be freed.
static char *printable_text(const char *format, va_list arguments) {
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        kf_die("out of memory");
    }
    kf_make_printable(text, false);
    return text;
}

void kf_cell(kf_table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cell = printable_text(format, arguments);
    va_end(arguments);
    table->cells =
        (char **)kf_reallocate((void *)table->cells, (size_t)table->count + 1, sizeof(char *));
    table->cells[table->count++] = cell;
}

void kf_cells(kf_table *table, const char *cells) {
    kf_text copy = kf_format("%s", cells);
    for (char *rest = copy.text; rest;) {
        kf_cell(table, "%s", strsep(&rest, "|"));
    }
}

void kf_end_row(kf_table *table) {
    while (table->count % (int)strlen(table->alignment) != 0) {
        kf_cell(table, "%s", "");
    }
}

static void put_escaped(FILE *out, const char *cell) {
    for (const char *at = cell; *at; at++) {
        bool joins_words = *at == '_' && at > cell && at[-1] != ' ' && at[1] && at[1] != ' ';
        fprintf(out, !joins_words && strchr("\\`*_[]<>|&~$", *at) ? "\\%c" : "%c", *at);
    }
}

static void print_markdown(const kf_table *table, FILE *out, int columns) {
    for (int i = 0; i < table->count; i++) {
        fputs("| ", out);
        put_escaped(out, table->cells[i]);
        fputs(i % columns == columns - 1 ? " |\n" : " ", out);
        for (int column = 0; i == columns - 1 && column < columns; column++) {
            fputs(table->alignment[column] == 'r' ? "|--:" : "|---", out);
            fputs(column == columns - 1 ? "|\n" : "", out);
        }
    }
}

static void print_plain(const kf_table *table, FILE *out, int columns) {
    int *widths = kf_allocate((size_t)columns, sizeof *widths);
    for (int i = 0; i < table->count; i++) {
        int width = kf_text_width(table->cells[i]);
        widths[i % columns] = width > widths[i % columns] ? width : widths[i % columns];
    }
    int owed = 0; // spaces are written only when something follows them
    for (int i = 0; i < table->count; i++) {
        int column = i % columns;
        int slack = widths[column] - kf_text_width(table->cells[i]);
        bool right = table->alignment[column] == 'r';
        owed += 2 + (right ? slack : 0);
        if (*table->cells[i]) {
            fprintf(out, "%*s%s", owed, "", table->cells[i]);
            owed = 0;
        }
        owed += right ? 0 : slack;
        if (column == columns - 1) {
            fputc('\n', out);
            owed = 0;
        }
    }
    free(widths);
}

void kf_table_print(kf_table *table, FILE *out, bool markdown) {
    kf_end_row(table);
    (markdown ? print_markdown : print_plain)(table, out, (int)strlen(table->alignment));
    for (int i = 0; i < table->count; i++) {
        free(table->cells[i]);
    }
    free((void *)table->cells);
    *table = (kf_table){.alignment = table->alignment};
}

void kf_paragraph(FILE *out, bool markdown, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = printable_text(format, arguments);
    va_end(arguments);
    if (markdown) {
        fputs(*text && strchr("#+-", *text) ? "\\" : "", out); // or it starts a heading or a list
        put_escaped(out, text);
    } else {
        fputs(text, out);
    }
    fputs(markdown ? "\n\n" : "\n", out);
    free(text);
}
