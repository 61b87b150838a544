#include "paste/draft.h"

int kf_cell_of(kf_span cell, bool is_drawn) {
    const char *marks = is_drawn ? ".#" : "01";
    if (!cell.length || (cell.text[0] != marks[0] && cell.text[0] != marks[1])) {
        return -1;
    }
    if (cell.length > 4 && kf_is_word(kf_after(cell, cell.length - 4), " e+00 ")) {
        cell.length -= 4;
    }
    for (size_t i = 1; i < cell.length; i++) {
        if (is_drawn || cell.text[i] != (i == 1 ? '.' : '0')) {
            return -1;
        }
    }
    return cell.text[0] == marks[1];
}

void kf_add_cell(kf_source *source, kf_draft_grid *draft, kf_span cell) {
    int value = kf_cell_of(cell, draft->is_drawn);
    if (value < 0) {
        kf_refuse(source, source->line, "the %s has the cell %s; a cell must be %s",
                  kf_role_name(draft->likely), kf_quotation_of(cell).text,
                  draft->is_drawn ? ". or # in a drawing (0 or 1)" : "0 or 1");
    } else if (draft->rows < KF_MAX_SIZE && draft->cells < KF_MAX_SIZE) {
        draft->grid.cell[draft->rows][draft->cells] = (uint8_t)value;
    }
    draft->cells++;
}

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

void kf_finish_row(kf_source *source, kf_draft_grid *draft) {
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

void kf_finish_grid(kf_source *source, const kf_draft_grid *draft) {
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
