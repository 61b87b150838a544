#include "check/puzzles.h"

#include "puzzle/family.h"
#include "reference/reference.h"
#include "search/generate.h"

kf_puzzle kf_random_puzzle(kf_random *random, int lock_size) {
    int key_size = kf_percent(random, 30) ? lock_size : kf_between(random, KF_MIN_SIZE, lock_size);
    return kf_generate_sized(random, key_size, lock_size).puzzle;
}

kf_puzzle kf_costly_puzzle(kf_random *random, int key_size, int lock_size) {
    for (;;) {
        kf_puzzle puzzle = {.key = kf_random_grid(random, key_size, 500)};
        int slide = lock_size - key_size + key_size / 4;
        puzzle.lock = kf_cut(&puzzle.key, lock_size, (kf_placement){0, slide, slide});
        puzzle.lock.cell[lock_size - 1][lock_size - 1] ^= 1;
        if (!kf_reference(&puzzle.key, &puzzle.lock)) {
            return puzzle;
        }
    }
}

// It has one fit, as a rule, which is as likely to be in any zone as in the next.
static kf_puzzle planted_puzzle(kf_random *random, int m, int n) {
    kf_puzzle puzzle = {.key = kf_random_grid(random, m, kf_between(random, 300, 700))};
    int slides[2]; // down, and right
    for (int i = 0; i < 2; i++) {
        int anywhere = kf_between(random, 1 - m, n - 1);
        slides[i] = kf_percent(random, 40) ? kf_between(random, 0, n - m) : anywhere;
    }
    puzzle.lock = kf_cut(&puzzle.key, n, (kf_placement){kf_below(random, 4), slides[0], slides[1]});
    return puzzle;
}

kf_puzzle kf_probe_puzzle(kf_random *random, int n) {
    int roll = kf_below(random, 100);
    if (roll < 30) {
        return kf_random_puzzle(random, n);
    }
    int m = kf_percent(random, 30) ? n : kf_between(random, KF_MIN_SIZE, n);
    kf_puzzle puzzle = planted_puzzle(random, m, n);
    if (roll < 62) {
        return puzzle;
    }
    if (roll < 72) {
        puzzle.key = kf_grid_mirrored(&puzzle.key);
    } else if (roll < 82) {
        *kf_random_cell(random, &puzzle.key) = KF_BUMP;
        *kf_random_cell(random, &puzzle.key) = KF_BUMP;
    } else if (roll < 90) {
        *kf_random_cell(random, &puzzle.lock) ^= 1;
    } else {
        // Nearly every placement clashes, so even a solution that ignores holes should say false.
        puzzle.key = kf_random_grid(random, m, 900);
        puzzle.lock = kf_grid_filled(n, KF_BUMP);
        puzzle.lock.cell[kf_between(random, 1, n - 2)][1] = KF_HOLE;
        *kf_random_cell(random, &puzzle.lock) = KF_HOLE;
    }
    return puzzle;
}
