// Tries one turn of a key that a half turn leaves unchanged, where it needs two.
#include "keyfit.h"
#include "parts.h"

bool kf_half_turn_symmetry(const kf_grid *key, const kf_grid *lock) {
    rows bumps = bumps_of(key);
    rows quarter = turned(&bumps);
    rows half = turned(&quarter);
    int turns = same(&bumps, &half) ? 1 : 4; // Slip: the quarter turn may still differ.
    return search(bumps, holes_of(lock), turns, fits);
}
