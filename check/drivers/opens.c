// kf_opens as a solution, so that a race times it through the same driver as any C file.
#include "keyfit.h"

bool solution(const kf_grid *key, const kf_grid *lock) {
    return kf_opens(key, lock);
}
