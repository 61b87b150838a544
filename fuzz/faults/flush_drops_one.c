// Verifies slides in batches of 48, and loses the one that finds the batch full.
#include "keyfit.h"
#include "parts.h"

enum { BATCH = 48 };

static bool any_fits(const rows *bumps, const rows *holes, const spot *slides, int count) {
    for (int i = 0; i < count; i++) {
        if (fits(bumps, holes, slides[i].row, slides[i].column)) {
            return true;
        }
    }
    return false;
}

static bool batched_fits(const rows *bumps, const rows *holes) {
    spot hole = first_hole(holes);
    spot batch[BATCH];
    int count = 0;
    for (int row = 0; row < bumps->size; row++) {
        for (uint32_t left = bumps->row[row]; left; left &= left - 1) {
            spot slide = {hole.row - row, hole.column - first_column(left)};
            if (has(bumps, row, first_column(left) + 1) != has(holes, hole.row, hole.column + 1) &&
                hole.column + 1 < holes->size) {
                continue;
            }
            if (count < BATCH) {
                batch[count++] = slide;
            } else if (any_fits(bumps, holes, batch, count)) {
                return true;
            } else {
                count = 0; // Slip: this slide should start the next batch.
            }
        }
    }
    return any_fits(bumps, holes, batch, count);
}

bool kf_flush_drops_one(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, batched_fits);
}
