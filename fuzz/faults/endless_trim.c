// Drops the key's empty top rows until one has a bump: for ever, if none has.
#include "keyfit.h"
#include "parts.h"

static bool trimmed_fits(const rows *bumps, const rows *holes) {
    rows trimmed = *bumps;
    // Volatile, or a compiler may assume that the loop ends.
    const volatile uint32_t *top = &trimmed.row[0];
    // Slip: the key may have no bumps.
    while (*top == 0) {
        for (int row = 0; row < trimmed.size; row++) {
            trimmed.row[row] = row_at(&trimmed, row + 1);
        }
    }
    return turn_fits(&trimmed, holes);
}

bool kf_endless_trim(const kf_grid *key, const kf_grid *lock) {
    return any_turn(key, lock, trimmed_fits);
}
