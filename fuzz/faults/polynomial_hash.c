// Takes equal base-31 hashes of the rows as proof that a placement fits.
#include "keyfit.h"
#include "parts.h"

static bool hashes_match(const rows *bumps, const rows *holes, int down, int right) {
    uint64_t cover = 0;
    uint64_t wanted = 0;
    for (int row = 0; row < holes->size; row++) {
        cover = cover * 31 + landed(bumps, holes, row, down, right);
        wanted = wanted * 31 + holes->row[row];
    }
    return cover == wanted; // Slip: a match is never verified.
}

bool kf_polynomial_hash(const kf_grid *key, const kf_grid *lock) {
    return any_placement(key, lock, hashes_match);
}
