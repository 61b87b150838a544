// One grid as it is read, cell by cell, whatever its form. It refuses what is not square.
#ifndef KF_READ_DRAFT_H
#define KF_READ_DRAFT_H

#include "paste/source.h"
#include "paste/words.h"
#include "puzzle/grid.h"

// A label that is not firm was only mentioned, perhaps by a title.
typedef struct {
    kf_role role;
    bool firm;
} kf_label;

typedef enum { KF_LITERAL, KF_DIGITS, KF_DRAWN } kf_form;

typedef struct {
    kf_grid grid; // its size is the length of the first row
    kf_label label;
    kf_role likely; // what messages call it
    kf_form form;
    long line;
    int rows, cells; // whole rows, and cells of the next
} kf_grid_draft;

static inline bool kf_is_square(const kf_grid_draft *draft) {
    return draft->rows == draft->grid.size;
}

void kf_add_cell(kf_source *source, kf_grid_draft *draft, kf_span cell);

// Each character is a cell: 010 or .#.
void kf_add_cells(kf_source *source, kf_grid_draft *draft, kf_span cells);

void kf_finish_row(kf_source *source, kf_grid_draft *draft);
void kf_finish_grid(kf_source *source, const kf_grid_draft *draft);
void kf_refuse_cell(kf_source *source, const kf_grid_draft *draft, long line, kf_quotation cell);

#endif
