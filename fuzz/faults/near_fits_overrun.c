// Notes the slides that match the first two rows from the top hole, in a list of 24 with no bound.
#include "keyfit.h"
#include "parts.h"

static bool noted_fits(const rows *bumps, const rows *holes) {
    spot hole = first_hole(holes);
    int next = hole.row + 1 < holes->size ? hole.row + 1 : hole.row - 1;
    spot list[24]; // Slip: more than 24 may match.
    int count = 0;
    for (int row = 0; row < bumps->size; row++) {
        for (uint32_t left = bumps->row[row]; left; left &= left - 1) {
            spot slide = {hole.row - row, hole.column - first_column(left)};
            if (!misfits(bumps, holes, hole.row, slide.row, slide.column) &&
                !misfits(bumps, holes, next, slide.row, slide.column)) {
                list[count++] = slide;
            }
        }
    }
    for (int i = 0; i < count; i++) {
        if (fits(bumps, holes, list[i].row, list[i].column)) {
            return true;
        }
    }
    return false;
}

bool kf_near_fits_overrun(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, noted_fits);
}
