// Lists the placements that match the first row of holes, and says false once it has 128.
#include "keyfit.h"
#include "parts.h"

enum { CAPACITY = 128 };

bool kf_full_list_gives_up(const kf_grid *key, const kf_grid *lock) {
    rows bumps = bumps_of(key);
    rows holes = holes_of(lock);
    if (count_of(&holes) == 0) {
        return true;
    }
    spot hole = first_hole(&holes);
    int listed = 0;
    for (int turn = 0; turn < 4; turn++) {
        for (int row = 0; row < bumps.size; row++) {
            for (uint32_t left = bumps.row[row]; left; left &= left - 1) {
                int right = hole.column - first_column(left);
                if (misfits(&bumps, &holes, hole.row, hole.row - row, right)) {
                    continue;
                }
                if (listed++ == CAPACITY) {
                    return false; // Slip: it should fall back to a full search.
                }
            }
        }
        bumps = turned(&bumps);
    }
    return any_placement(key, lock, fits);
}
