// Loads each lock row as 32 bytes, which for row 19 runs past the end of the grid.
#include "keyfit.h"
#include "parts.h"

#include <string.h>

bool kf_reads_past_lock(const kf_grid *key, const kf_grid *lock) {
    rows holes = {.size = lock->size};
    for (int row = 0; row < lock->size; row++) {
        uint8_t loaded[32];
        memcpy(loaded, lock->cell[row], sizeof loaded); // Slip: a row has 20 bytes.
        for (int column = 0; column < lock->size; column++) {
            holes.row[row] |= (uint32_t)(loaded[column] == 0) << column;
        }
    }
    return search(bumps_of(key), holes, 4, fits);
}
