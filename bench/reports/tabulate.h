// A table, described as data: which lines of a result it has, and what each column holds. The same
// description serves for a terminal, Markdown and HTML.
#ifndef KF_TABULATE_H
#define KF_TABULATE_H

#include "base/document.h"
#include "bench/reports/figures.h"

typedef enum {
    KF_NO_CONTENT,

    // Words, which are aligned to the left.
    KF_LABEL,
    KF_TITLE,
    KF_RANKING_TITLE,
    KF_SCOPE_TITLE,
    KF_REVISION,
    KF_SUBJECT,
    KF_IDEA,
    KF_COMPILER,
    KF_FLAGS,
    KF_COMMIT,
    KF_DIRECTION,
    KF_PASSES_MARGIN,
    KF_UNSETTLED,

    // Figures.
    KF_TIME,
    KF_TIME_WITH_INTERVAL,
    KF_TIME_OF_A,
    KF_RATIO,
    KF_INTERVAL,
    KF_SPEED_UP,
    KF_OVER_FLOOR,
    KF_MOST_OVER_FLOOR,
    KF_MET,
    KF_WHOLE_PUZZLES,
    KF_WHOLE_TIME,
    KF_WHOLE_TIME_A_PUZZLE,
    KF_SET_UP,
    KF_SHARE_OF_SET_UP,
} kf_content;

// In place of a scope: the overall ratio to the revision before, or a column for each family.
enum { KF_STEP = KF_SCOPES, KF_EACH_FAMILY };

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
} kf_table_spec;

// Prints the table, unless it has no lines. Returns the marks that it shows.
kf_marks kf_tabulate(kf_document document, const kf_table_spec *spec, const kf_result *result);

// To be freed; empty if there is none.
char *kf_cell_text(kf_content content, const kf_result *result, const kf_row *row, int scope);

#endif
