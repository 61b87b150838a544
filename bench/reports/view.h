// A table, described as data: which lines of a result it has, and what each column holds. The same
// description serves for a terminal, Markdown and HTML.
#ifndef KF_VIEW_H
#define KF_VIEW_H

#include "base/document.h"
#include "bench/reports/cells.h"

// In place of a scope: a column for each family, or the scope that the line has.
enum { KF_EACH_FAMILY = KF_STEP + 1, KF_OF_THE_LINE };

// In a title or a heading, {confidence} and {baseline} stand for the result's.
typedef struct {
    kf_content content;
    int scope;
    const char *title; // NULL for the name of its scope
    int widest;        // in a terminal; 0 for any width
} kf_column;

enum { KF_MOST_COLUMNS = 8 };

// The first column names the lines. Any other that is empty is left out, and so is a line that is
// empty but for its name.
typedef struct {
    const char *heading; // or NULL
    kf_row_order lines;
    bool by_scope; // in their place, a line for each scope of B, in a comparison of two
    bool fits;     // a terminal
    kf_column columns[KF_MOST_COLUMNS];
} kf_view;

// Which of those in figures.h have been printed.
typedef struct {
    bool unsteady, repeats;
} kf_marks;

// It prints nothing if the table has no lines.
void kf_print_view(kf_document document, const kf_view *view, const kf_result *result,
                   kf_marks *marks);

#endif
