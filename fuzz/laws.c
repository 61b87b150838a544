#include "fuzz/laws.h"

static kf_grid turned(const kf_grid *grid) {
    return kf_grid_turned(grid, 1);
}

static kf_grid unchanged(const kf_grid *grid) {
    return *grid;
}

const char *kf_broken_law(kf_check_fn *oracle, const kf_sketch *sketch, bool opens, int symmetry) {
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
    return oracle(&key, &lock) == opens ? NULL : symmetries[symmetry].broken;
}
