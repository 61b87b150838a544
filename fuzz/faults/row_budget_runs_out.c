// Allows itself 3,000 comparisons of rows that have holes, which is too few for the worst puzzles.
#include "keyfit.h"
#include "parts.h"

enum { BUDGET = 3000 };

static int compared;

static bool fits_within_budget(const rows *bumps, const rows *holes, int down, int right) {
    for (int row = 0; row < holes->size; row++) {
        uint32_t wanted = holes->row[row];
        if (!wanted) {
            continue;
        }
        if (++compared > BUDGET) {
            return false; // Slip: the search is not over.
        }
        if ((landed(bumps, holes, row, down, right) & wanted) != wanted) {
            return false;
        }
    }
    return fits(bumps, holes, down, right);
}

bool kf_row_budget_runs_out(const kf_grid *key, const kf_grid *lock) {
    compared = 0;
    return any_placement(key, lock, fits_within_budget);
}
