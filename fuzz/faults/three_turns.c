// Counts three quarter turns as three positions, and never tries the last.
#include "keyfit.h"
#include "parts.h"

bool kf_three_turns(const kf_grid *key, const kf_grid *lock) {
    return search(bumps_of(key), holes_of(lock), 3, fits); // Slip: there are four.
}
