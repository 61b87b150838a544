// Skips a turn whose rows have the same bump counts as the turn before.
#include "keyfit.h"
#include "parts.h"

static bool look_alike(const rows *a, const rows *b) {
    for (int row = 0; row < a->size; row++) {
        // Slip: the rows themselves must be equal.
        if (count_bits(a->row[row]) != count_bits(b->row[row])) {
            return false;
        }
    }
    return true;
}

bool kf_turns_told_apart_by_counts(const kf_grid *key, const kf_grid *lock) {
    rows bumps = bumps_of(key);
    rows holes = holes_of(lock);
    rows before = bumps;
    for (int turn = 0; turn < 4; turn++) {
        bool repeated = turn > 0 && look_alike(&bumps, &before);
        if (!repeated && turn_fits(&bumps, &holes)) {
            return true;
        }
        before = bumps;
        bumps = turned(&bumps);
    }
    return false;
}
