// Follows a C++ solution in its translation unit, so that it may take its vectors by value or by
// reference.
#include "keyfit.h"

#include <vector>

static std::vector<std::vector<int>> kf_rows(const kf_grid *kf_from) {
    std::vector<std::vector<int>> kf_to;
    kf_to.reserve(kf_from->size);
    for (int kf_row = 0; kf_row < kf_from->size; kf_row++) {
        kf_to.emplace_back(kf_from->cell[kf_row], kf_from->cell[kf_row] + kf_from->size);
    }
    return kf_to;
}

extern const bool kf_promises_not_to_write = false;

bool kf_call_solution(const kf_grid *kf_key, const kf_grid *kf_lock) {
    auto kf_key_rows = kf_rows(kf_key);
    auto kf_lock_rows = kf_rows(kf_lock);
    return KF_SOLUTION(kf_key_rows, kf_lock_rows);
}
