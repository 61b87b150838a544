// Packs the key into static rows, where a larger key's last rows live on.
#include "keyfit.h"
#include "parts.h"

#include <string.h>

bool kf_scratch_not_cleared(const kf_grid *key, const kf_grid *lock) {
    static rows scratch;
    rows bumps = bumps_of(key);
    rows holes = holes_of(lock);
    scratch.size = KF_MAX_SIZE;
    for (int turn = 0; turn < 4; turn++) {
        // Slip: the rows from M on are not cleared.
        memcpy(scratch.row, bumps.row, (size_t)bumps.size * sizeof bumps.row[0]);
        if (turn_fits(&scratch, &holes)) {
            return true;
        }
        bumps = turned(&bumps);
    }
    return false;
}
