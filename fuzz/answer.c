#include "fuzz/answer.h"

#include "puzzle/oracle.h"
#include "reference/reference.h"
#include "runner/worker/worker.h"

enum { REFERENCE_EVERY = 31 };

static kf_grid turned(const kf_grid *grid) {
    return kf_grid_turned(grid, 1);
}

static kf_grid unchanged(const kf_grid *grid) {
    return *grid;
}

const char *kf_broken_law(kf_check_fn *check, const kf_sketch *sketch, bool opens, int symmetry) {
    static const struct {
        kf_grid (*key)(const kf_grid *), (*lock)(const kf_grid *);
        const char *broken;
    } symmetries[KF_SYMMETRIES] = {
        {turned, unchanged, "changes its answer when the key is turned"},
        {turned, turned, "changes its answer when both grids are turned"},
        {kf_grid_mirrored, kf_grid_mirrored, "changes its answer when both grids are mirrored"},
        {kf_grid_transposed, kf_grid_transposed,
         "changes its answer when both grids are transposed"},
    };
    if (!opens && kf_misfits(&sketch->puzzle, sketch->placement) == 0) {
        return "says false of a lock that was cut by its key";
    }
    kf_grid key = symmetries[symmetry].key(&sketch->puzzle.key);
    kf_grid lock = symmetries[symmetry].lock(&sketch->puzzle.lock);
    return check(&key, &lock) == opens ? NULL : symmetries[symmetry].broken;
}

void kf_assert_oracle_agrees(const kf_puzzle *puzzle, bool opens) {
    if (kf_reference(&puzzle->key, &puzzle->lock) != opens) {
        kf_give_up("no verdict: keyfit's quick oracle disagrees with its reference, "
                   "which is a bug in keyfit");
    }
}

bool kf_answer(const kf_sketch *sketch, const kf_bit_puzzle *bits) {
    static uint64_t answers;
    uint64_t number = answers++;
    bool opens = kf_quick_answer(bits);
    if (number % REFERENCE_EVERY == 0) {
        bool by_reference = kf_reference(&sketch->puzzle.key, &sketch->puzzle.lock);
        int symmetry = (int)(number / REFERENCE_EVERY % KF_SYMMETRIES);
        const char *broken = kf_broken_law(kf_reference, sketch, by_reference, symmetry);
        if (broken) {
            kf_record_failure(KF_BREAKS_LAW, broken);
        } else if (by_reference != opens) {
            kf_assert_oracle_agrees(&sketch->puzzle, opens);
        }
    }
    return opens;
}
