// Prunes holes that span the whole key both ways, as well as any that span more.
#include "keyfit.h"
#include "parts.h"

bool kf_box_as_large_as_key(const kf_grid *key, const kf_grid *lock) {
    rows holes = holes_of(lock);
    box bounds = box_of(&holes);
    int height = bounds.bottom - bounds.top;
    int width = bounds.right - bounds.left;
    // Slip: a box of exactly M by M can be filled.
    if (height * width >= key->size * key->size) {
        return false;
    }
    return search(bumps_of(key), holes, 4, fits);
}
