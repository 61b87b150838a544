// Aligned tables. The first row is the header.
#ifndef KF_TABLE_H
#define KF_TABLE_H

#include "console.h"

typedef struct {
    const char *alignment; // 'l' or 'r' for each column
    char **cells;
    int count;
} kf_table;

// Adds the next cell, in reading order.
KF_PRINTF(2) void kf_cell(kf_table *table, const char *format, ...);

// Adds several cells of our own text, parted by "|".
void kf_cells(kf_table *table, const char *cells);

// Adds empty cells up to the end of the row.
void kf_end_row(kf_table *table);

// Prints the table, as Markdown or for a terminal, and frees its cells.
void kf_table_print(kf_table *table, FILE *out, bool markdown);

// Prints a line of text that may hold a user's words. In Markdown they stay text, and a blank line
// follows.
KF_PRINTF(3) void kf_paragraph(FILE *out, bool markdown, const char *format, ...);

#endif
