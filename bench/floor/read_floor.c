// Load all 800 cells and do nothing else: the yardstick.
//
// For CPUs without AVX2, whose widest vectors hold 16 cells.
#include "keyfit.h"

#include <string.h>

typedef uint64_t vector __attribute__((vector_size(16)));

static vector or_of_cells(const kf_grid *grid) {
    vector all = {0};
    for (int at = 0; at < KF_MAX_SIZE * KF_MAX_SIZE; at += 16) {
        vector cells;
        memcpy(&cells, (const uint8_t *)grid->cell + at, sizeof cells);
        all |= cells;
    }
    return all;
}

bool kf_read_floor(const kf_grid *key, const kf_grid *lock) {
    vector both = or_of_cells(key) & or_of_cells(lock);
    return (both[0] | both[1]) == 0;
}
