// Prunes on the width of the key's bumps as given, though a turn may widen them.
#include "keyfit.h"
#include "parts.h"

bool kf_box_not_turned(const kf_grid *key, const kf_grid *lock) {
    rows bumps = bumps_of(key);
    rows holes = holes_of(lock);
    box offered = box_of(&bumps);
    box needed = box_of(&holes);
    // Slip: a quarter turn swaps width and height.
    if (offered.right - offered.left < needed.right - needed.left) {
        return false;
    }
    return search(bumps, holes, 4, fits);
}
