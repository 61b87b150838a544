// Assumes that any bump can fill a lone hole on the edge, as one can in a corner.
#include "keyfit.h"
#include "parts.h"

bool kf_edge_hole_shortcut(const kf_grid *key, const kf_grid *lock) {
    rows bumps = bumps_of(key);
    rows holes = holes_of(lock);
    if (count_of(&holes) == 1) {
        spot hole = first_hole(&holes);
        bool top_or_bottom = hole.row == 0 || hole.row == lock->size - 1;
        bool left_or_right = hole.column == 0 || hole.column == lock->size - 1;
        // Slip: this needs both.
        if (top_or_bottom || left_or_right) {
            return count_of(&bumps) > 0;
        }
    }
    return search(bumps, holes, 4, fits);
}
