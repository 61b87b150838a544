// One grid as it is read, cell by cell, whatever its form. It refuses what is not square.
#ifndef KF_READ_DRAFT_H
#define KF_READ_DRAFT_H

#include "paste/phrase.h"
#include "puzzle/grid.h"

// What the text before a grid says of it.
typedef struct {
    kf_sense label; // or a mention, or a remark
    kf_sense order; // a list, or unclear text
    int joint;      // the mark that parts it from the grid before
    bool is_quoted;
    bool in_code; // so it is in no table's column
} kf_lead;

typedef struct {
    kf_grid grid; // its size is the length of the first row
    kf_lead lead;
    int likely; // the role that messages give it
    enum { KF_LITERAL, KF_STACKED, KF_BESIDE } form;
    bool is_drawn;
    long line;
    int rows, cells; // whole rows, and cells of the next
} kf_draft_grid;

static inline bool kf_is_square(const kf_draft_grid *draft) {
    return draft->rows == draft->grid.size;
}

// 0 or 1, or -1 if it is no cell. A digit may be spelled as a float: 1.0, 1.0e+00.
int kf_cell_of(kf_span cell, bool is_drawn);

void kf_add_cell(kf_source *source, kf_draft_grid *draft, kf_span cell);

void kf_finish_row(kf_source *source, kf_draft_grid *draft);
void kf_finish_grid(kf_source *source, const kf_draft_grid *draft);

#endif
