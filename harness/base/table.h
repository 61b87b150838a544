// Aligned tables. The first row is the header.
#ifndef KF_TABLE_H
#define KF_TABLE_H

#include "base/document.h"

typedef struct {
    const char *alignment; // 'l' or 'r' for each column
    char **cells;
    int count;

    // In a terminal, keep within its width. The first column holds the rows' labels. A label
    // that is too long gets a line of its own, and columns that are too many go on below.
    bool fits;
} kf_table;

// Adds the next cell, in reading order.
KF_PRINTF(2) void kf_cell(kf_table *table, const char *format, ...);

// Adds several cells of our own text, parted by "|".
void kf_cells(kf_table *table, const char *cells);

// Prints the table, as Markdown or for a terminal, and frees its cells.
void kf_table_print(kf_table *table, FILE *out, bool markdown);

// The same within a document, and set off from what follows.
void kf_put_table(kf_document document, kf_table *table);

#endif
