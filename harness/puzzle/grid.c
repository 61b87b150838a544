#include "puzzle/grid.h"

#include <string.h>

kf_grid kf_grid_filled(int size, uint8_t cell) {
    kf_grid grid = {.size = size};
    for (int row = 0; row < size; row++) {
        memset(grid.cell[row], cell, (size_t)size);
    }
    return grid;
}

kf_grid kf_grid_mirrored(const kf_grid *grid) {
    kf_grid mirrored = {.size = grid->size};
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            mirrored.cell[row][column] = grid->cell[row][grid->size - 1 - column];
        }
    }
    return mirrored;
}

kf_grid kf_grid_transposed(const kf_grid *grid) {
    kf_grid transposed = {.size = grid->size};
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            transposed.cell[row][column] = grid->cell[column][row];
        }
    }
    return transposed;
}

kf_grid kf_grid_turned(const kf_grid *grid, int turns) {
    int last = grid->size - 1;
    // For each number of turns: the cell that lands at the top left, and the steps from there that
    // land one row down and one column right.
    const struct {
        int start, down, right;
    } walks[] = {{0, KF_MAX_SIZE, 1},
                 {last * KF_MAX_SIZE, 1, -KF_MAX_SIZE},
                 {last * KF_MAX_SIZE + last, -KF_MAX_SIZE, -1},
                 {last, -1, KF_MAX_SIZE}};
    int turn = (turns % 4 + 4) % 4;
    const uint8_t *first = (const uint8_t *)grid->cell + walks[turn].start;
    kf_grid turned = {.size = grid->size};
    for (int row = 0; row <= last; row++) {
        for (int column = 0; column <= last; column++) {
            turned.cell[row][column] = first[row * walks[turn].down + column * walks[turn].right];
        }
    }
    return turned;
}

kf_grid kf_grid_moved(const kf_grid *grid, int size, int down, int right, uint8_t rest) {
    kf_grid moved = kf_grid_filled(size, rest);
    for (int row = kf_max(0, down); row < kf_min(size, grid->size + down); row++) {
        for (int column = kf_max(0, right); column < kf_min(size, grid->size + right); column++) {
            moved.cell[row][column] = grid->cell[row - down][column - right];
        }
    }
    return moved;
}

int kf_grid_count(const kf_grid *grid, uint8_t cell) {
    int count = 0;
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            count += grid->cell[row][column] == cell;
        }
    }
    return count;
}

bool kf_puzzle_equal(const kf_puzzle *a, const kf_puzzle *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

bool kf_has_holes(const kf_puzzle *puzzle) {
    return kf_grid_count(&puzzle->lock, KF_HOLE) > 0;
}

bool kf_judge_overlooks(const kf_puzzle *puzzle) {
    const kf_grid *key = &puzzle->key;
    int last = key->size - 1;
    return !kf_has_holes(puzzle) && key->cell[0][0] && key->cell[0][last] && key->cell[last][0] &&
           key->cell[last][last];
}
