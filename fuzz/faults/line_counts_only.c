// Takes equal counts in every row and every column as proof that a placement fits.
#include "keyfit.h"
#include "parts.h"

static bool counts_match(const rows *bumps, const rows *holes, int down, int right) {
    rows cover = {.size = holes->size};
    for (int row = 0; row < holes->size; row++) {
        cover.row[row] = landed(bumps, holes, row, down, right);
        if (count_bits(cover.row[row]) != count_bits(holes->row[row])) {
            return false;
        }
    }
    rows cover_columns = turned(&cover);
    rows hole_columns = turned(holes);
    for (int column = 0; column < holes->size; column++) {
        if (count_bits(cover_columns.row[column]) != count_bits(hole_columns.row[column])) {
            return false;
        }
    }
    return true; // Slip: different shapes can share all their counts.
}

bool kf_line_counts_only(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, counts_match);
}
