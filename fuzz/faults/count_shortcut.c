// Gives up unless the key has more bumps than the lock has holes.
#include "keyfit.h"
#include "parts.h"

bool kf_count_shortcut(const kf_grid *key, const kf_grid *lock) {
    rows bumps = bumps_of(key);
    rows holes = holes_of(lock);
    int needed = count_of(&holes);
    // Slip: exactly as many bumps as holes is enough.
    if (needed > 0 && count_of(&bumps) <= needed) {
        return false;
    }
    return search(bumps, holes, 4, fits);
}
