#include "search/pattern.h"

#include "puzzle/family.h"
#include "search/boundary.h"

static kf_grid noise(kf_random *random, int size) {
    static const int permille[] = {10, 30, 60, 100, 200, 350, 500, 500, 500, 650, 800, 900, 970};
    return kf_random_grid(random, size, KF_PICK(random, permille));
}

// Empty or solid, but for a few cells.
static kf_grid few(kf_random *random, int size) {
    kf_grid grid = kf_grid_filled(size, kf_percent(random, 35) ? KF_BUMP : KF_HOLE);
    for (int left = kf_below(random, 5); left > 0; left--) {
        *kf_often_boundary_cell(random, &grid, 50) ^= 1;
    }
    return grid;
}

// A tile repeated. A tile one cell wide or high makes stripes, and so full rows or columns.
static kf_grid periodic(kf_random *random, int size) {
    static const int periods[] = {1, 2, 2, 2, 3, 3, 4, 5, 8, 16, KF_MAX_SIZE};
    kf_grid tile = kf_random_grid(random, size, kf_between(random, 100, 700));
    int high = KF_PICK(random, periods);
    int wide = KF_PICK(random, periods);
    kf_grid grid = {.size = size};
    if (kf_percent(random, 70)) {
        tile.cell[0][0] = KF_BUMP;
    }
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
            grid.cell[row][column] = tile.cell[row % high][column % wide];
        }
    }
    return kf_grid_turned(&grid, kf_below(random, 4));
}

// A rectangle of one density on a ground of another: empty margins, frames, blocks.
static kf_grid cluster(kf_random *random, int size) {
    kf_grid grid = kf_percent(random, 75) ? kf_grid_filled(size, KF_HOLE) : noise(random, size);
    kf_grid inside = kf_percent(random, 25) ? few(random, size) : noise(random, size);
    int top = kf_below(random, size);
    int left = kf_below(random, size);
    int bottom = kf_between(random, top, size - 1);
    int right = kf_between(random, left, size - 1);
    if (kf_percent(random, 30)) {
        top = left = kf_between(random, 1, kf_max(1, size / 4));
        bottom = right = size - 1 - top;
    }
    for (int row = top; row <= bottom; row++) {
        for (int column = left; column <= right; column++) {
            grid.cell[row][column] = inside.cell[row][column];
        }
    }
    return kf_grid_turned(&grid, kf_below(random, 4));
}

// A diagonal line with nothing before it, or a diamond of four such lines.
static kf_grid staircase(kf_random *random, int size) {
    kf_grid grid = kf_percent(random, 50) ? kf_grid_filled(size, KF_HOLE) : noise(random, size);
    bool diamond = kf_percent(random, 50);
    int line = kf_boundary_between(random, 1, diamond ? size / 2 : size - 1);
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
            int depth = diamond ? kf_min(row, size - 1 - row) + kf_min(column, size - 1 - column)
                                : row + column;
            if (depth <= line) {
                grid.cell[row][column] = depth == line ? KF_BUMP : KF_HOLE;
            }
        }
    }
    return kf_grid_turned(&grid, kf_below(random, 4));
}

// Each cell takes the value of an earlier cell, in reading order, that the symmetry maps it to.
static void make_symmetric(kf_random *random, kf_grid *grid) {
    enum { HALF_TURN, CLOCKWISE, ANTICLOCKWISE, LEFT_RIGHT, TOP_BOTTOM, DIAGONAL };
    // A symmetry is the maps from `first` to `last`.
    static const struct {
        int first, last;
    } symmetries[] = {{HALF_TURN, HALF_TURN},     {HALF_TURN, HALF_TURN},
                      {HALF_TURN, ANTICLOCKWISE}, {LEFT_RIGHT, LEFT_RIGHT},
                      {TOP_BOTTOM, TOP_BOTTOM},   {DIAGONAL, DIAGONAL},
                      {LEFT_RIGHT, TOP_BOTTOM}};
    int last = grid->size - 1;
    int kind = kf_below(random, KF_COUNT(symmetries));
    for (int r = 0; r <= last; r++) {
        for (int c = 0; c <= last; c++) {
            const struct {
                int row, column;
            } images[] = {
                [HALF_TURN] = {last - r, last - c}, [CLOCKWISE] = {c, last - r},
                [ANTICLOCKWISE] = {last - c, r},    [LEFT_RIGHT] = {r, last - c},
                [TOP_BOTTOM] = {last - r, c},       [DIAGONAL] = {c, r},
            };
            for (int map = symmetries[kind].first; map <= symmetries[kind].last; map++) {
                int row = images[map].row;
                int column = images[map].column;
                if (row < r || (row == r && column < c)) {
                    grid->cell[r][c] = grid->cell[row][column];
                }
            }
        }
    }
}

static void fill_line(kf_random *random, kf_grid *grid) {
    int line = kf_boundary_between(random, 0, grid->size - 1);
    bool is_row = kf_percent(random, 60);
    uint8_t cell = kf_percent(random, 65) ? KF_BUMP : KF_HOLE;
    for (int i = 0; i < grid->size; i++) {
        if (is_row) {
            grid->cell[line][i] = cell;
        } else {
            grid->cell[i][line] = cell;
        }
    }
}

static void fill_corners(kf_random *random, kf_grid *grid) {
    int last = grid->size - 1;
    uint8_t cell = kf_percent(random, 75) ? KF_BUMP : KF_HOLE;
    grid->cell[0][0] = grid->cell[0][last] = grid->cell[last][0] = grid->cell[last][last] = cell;
}

static void count_near_a_power(kf_random *random, kf_grid *grid) {
    int cells = grid->size * grid->size;
    int count = kf_boundary_count(random, cells);
    kf_area whole = {0, 0, grid->size, grid->size};
    kf_force_count(random, grid, whole, kf_percent(random, 80) ? count : cells - count);
}

void kf_retouch(kf_random *random, kf_grid *grid) {
    static void (*const edits[])(kf_random *, kf_grid *) = {
        make_symmetric, make_symmetric, make_symmetric,     fill_line,
        fill_line,      fill_corners,   count_near_a_power, count_near_a_power,
    };
    KF_PICK(random, edits)(random, grid);
}

kf_grid kf_pattern(kf_random *random, int size) {
    static kf_grid (*const styles[])(kf_random *, int) = {
        noise, noise,    noise,    noise,   noise,   noise,     few,
        few,   periodic, periodic, cluster, cluster, staircase,
    };
    kf_grid grid = KF_PICK(random, styles)(random, size);
    while (kf_percent(random, 35)) {
        kf_retouch(random, &grid);
    }
    if (kf_percent(random, 25)) {
        *kf_often_boundary_cell(random, &grid, 60) ^= 1;
    }
    return grid;
}
