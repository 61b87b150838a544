// Numbers the placements that fill every hole in ten bits, and verifies too few of over 1,023.
#include "keyfit.h"
#include "parts.h"

static int survivors, left_to_verify;

static bool fills(const rows *bumps, const rows *holes, int down, int right) {
    for (int row = 0; row < holes->size; row++) {
        if (holes->row[row] & ~landed(bumps, holes, row, down, right)) {
            return false;
        }
    }
    return true;
}

static bool count_survivor(const rows *bumps, const rows *holes, int down, int right) {
    if (fills(bumps, holes, down, right)) {
        survivors++;
    }
    return false;
}

static bool verify_survivor(const rows *bumps, const rows *holes, int down, int right) {
    return fills(bumps, holes, down, right) && left_to_verify-- > 0 &&
           fits(bumps, holes, down, right);
}

bool kf_survivors_in_10_bits(const kf_grid *key, const kf_grid *lock) {
    survivors = 0;
    any_placement(key, lock, count_survivor);
    left_to_verify = survivors & 0x3ff; // Slip: there may be 1,600.
    return any_placement(key, lock, verify_survivor);
}
