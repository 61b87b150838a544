// Marks holes with a one-byte call number, so marks from 255 calls ago come back.
#include "keyfit.h"
#include "parts.h"

bool kf_epoch_wraps(const kf_grid *key, const kf_grid *lock) {
    static uint8_t mark[KF_MAX_SIZE][KF_MAX_SIZE];
    static uint8_t epoch;
    epoch = (uint8_t)(epoch % 255 + 1); // Slip: the marks are not cleared when it wraps.
    rows holes = {.size = lock->size};
    for (int row = 0; row < lock->size; row++) {
        for (int column = 0; column < lock->size; column++) {
            if (!lock->cell[row][column]) {
                mark[row][column] = epoch;
            }
            holes.row[row] |= (uint32_t)(mark[row][column] == epoch) << column;
        }
    }
    return search(bumps_of(key), holes, 4, fits);
}
