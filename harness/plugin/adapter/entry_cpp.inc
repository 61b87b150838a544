// Follows a C++ solution in its translation unit, so that it may take its vectors by value or by
// reference. Either way each grid is copied once.
#include "keyfit.h"

#include <vector>

static std::vector<std::vector<int>> kf_vectors_of(const kf_grid *kf_from) {
    std::vector<std::vector<int>> kf_to;
    kf_to.reserve(kf_from->size);
    for (int kf_row = 0; kf_row < kf_from->size; kf_row++) {
        kf_to.emplace_back(kf_from->cell[kf_row], kf_from->cell[kf_row] + kf_from->size);
    }
    return kf_to;
}

// The first is chosen if the solution can take over both, and else the second.
template <class kf_type>
static auto kf_hand_over(kf_type &kf_key, kf_type &kf_lock, bool)
    -> decltype(KF_SOLUTION((kf_type &&)kf_key, (kf_type &&)kf_lock)) {
    return KF_SOLUTION((kf_type &&)kf_key, (kf_type &&)kf_lock);
}

template <class kf_type> static bool kf_hand_over(kf_type &kf_key, kf_type &kf_lock, ...) {
    return KF_SOLUTION(kf_key, kf_lock);
}

extern const bool kf_promises_not_to_write = false;

bool kf_call_solution(const kf_grid *kf_key, const kf_grid *kf_lock) {
    auto kf_key_rows = kf_vectors_of(kf_key);
    auto kf_lock_rows = kf_vectors_of(kf_lock);
    return kf_hand_over(kf_key_rows, kf_lock_rows, true);
}
