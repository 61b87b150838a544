// Grids written as text, for the reader's tests.
#ifndef KF_TEST_SPELLING_H
#define KF_TEST_SPELLING_H

#include "puzzle/grid.h"

#include <stdio.h>

typedef struct {
    const char *marks, *grid_start, *row_start, *between_cells, *row_end, *between_rows, *grid_end;
} spelling;

#define COMPACT {"01", "[", "[", ",", "]", ",", "]"}
#define SPACED {"01", "[", "[", ", ", "]", ", ", "]"}
#define BRACES {"01", "{", "{", ",", "}", ",", "}"}
#define ROWS(marks, between) {marks, "", "", between, "\n", "", ""}

static inline void put_cells(FILE *out, const spelling *as, const kf_grid *grid, int row) {
    for (int column = 0; column < grid->size; column++) {
        fprintf(out, "%s%c", column ? as->between_cells : "", as->marks[grid->cell[row][column]]);
    }
}

static inline void put_grid(FILE *out, const spelling *as, const kf_grid *grid) {
    fputs(as->grid_start, out);
    for (int row = 0; row < grid->size; row++) {
        fprintf(out, "%s%s", row ? as->between_rows : "", as->row_start);
        put_cells(out, as, grid, row);
        fputs(as->row_end, out);
    }
    fputs(as->grid_end, out);
}

#endif
