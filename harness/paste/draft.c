#include "paste/draft.h"

void kf_refuse_cell(kf_source *source, const kf_grid_draft *draft, long line, kf_quotation cell) {
    // In "# 0 1 0" the comment mark looks like a drawing's bump.
    bool is_commented = draft->form == KF_DRAWN && kf_among(cell.text[1], "01");
    kf_refuse(source, line, "the %s has the cell %s; a cell must be %s%s",
              kf_role_name(draft->likely), cell.text,
              draft->form == KF_DRAWN ? ". or # in a drawing (0 or 1)" : "0 or 1",
              is_commented ? ". Grids in comments are not read" : "");
}

static int mark_of(kf_span cell) {
    if (kf_is_word(cell, "#")) {
        return KF_BUMP;
    }
    return kf_is_word(cell, ".") ? KF_HOLE : -1;
}

void kf_add_cell(kf_source *source, kf_grid_draft *draft, kf_span cell) {
    int value = draft->form == KF_DRAWN ? mark_of(cell) : kf_cell_of(cell);
    if (value < 0) {
        kf_refuse_cell(source, draft, source->line, kf_quotation_of(cell));
    } else if (draft->rows < KF_MAX_SIZE && draft->cells < KF_MAX_SIZE) {
        draft->grid.cell[draft->rows][draft->cells] = (uint8_t)value;
    }
    draft->cells++;
}

void kf_add_cells(kf_source *source, kf_grid_draft *draft, kf_span cells) {
    while (cells.length) {
        size_t length = kf_character_length(cells);
        kf_add_cell(source, draft, (kf_span){cells.text, length});
        cells = kf_after(cells, length);
    }
}

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

void kf_finish_row(kf_source *source, kf_grid_draft *draft) {
    draft->rows++;
    if (draft->rows == 1) {
        draft->grid.size = draft->cells;
    } else if (draft->cells != draft->grid.size) {
        kf_refuse(source, source->line,
                  "row %d of the %s has %d cell%s, but row 1 has %d; rows must be of equal length",
                  draft->rows, kf_role_name(draft->likely), draft->cells, plural(draft->cells),
                  draft->grid.size);
    }
    draft->cells = 0;
}

void kf_finish_grid(kf_source *source, const kf_grid_draft *draft) {
    const char *name = kf_role_name(draft->likely);
    int size = draft->grid.size;
    if (!kf_is_square(draft)) {
        kf_refuse(source, draft->line,
                  "the %s has %d row%s of %d cell%s; it must be square, of size 3 to 20", name,
                  draft->rows, plural(draft->rows), size, plural(size));
    } else if (size < KF_MIN_SIZE || size > KF_MAX_SIZE) {
        kf_refuse(source, draft->line, "the %s is %d×%d; its size must be 3 to 20", name, size,
                  size);
    }
}
