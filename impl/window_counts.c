// Count the key's bumps under the lock, and look closer only where they equal the holes.
//
// A table of running sums gives that count in four lookups. The lock is a square, so one count
// serves all four turns if the lock is turned instead of the key. Where the counts agree and every
// hole is filled, no bump is left to clash.
// O((N+M)²) counts, and O(holes) for each placement that passes.
#include "keyfit.h"

enum { SIDE = KF_MAX_SIZE };

typedef struct {
    int count;
    int16_t row[SIDE * SIDE], column[SIDE * SIDE];
} holes;

static int clamp(int value, int high) {
    return value < 0 ? 0 : value > high ? high : value;
}

// The lock's top left cell lies on the key's cell (top, left); `last` is N - 1.
static bool fills_all(const kf_grid *key, const holes *lock, int last, int turn, int top,
                      int left) {
    for (int i = 0; i < lock->count; i++) {
        int down = turn % 2 ? lock->column[i] : lock->row[i];
        int right = turn % 2 ? last - lock->row[i] : lock->column[i];
        int row = top + (turn < 2 ? down : last - down);
        int column = left + (turn < 2 ? right : last - right);
        if ((unsigned)row >= SIDE || (unsigned)column >= SIDE || !key->cell[row][column]) {
            return false;
        }
    }
    return true;
}

bool kf_window_counts(const kf_grid *key, const kf_grid *lock) {
    int m = key->size;
    int n = lock->size;
    holes wanted;
    int count = 0;
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++) {
            wanted.row[count] = (int16_t)row;
            wanted.column[count] = (int16_t)column;
            count += !lock->cell[row][column];
        }
    }
    wanted.count = count;

    int16_t sums[SIDE + 1][SIDE + 1] = {0}; // of the bumps above and to the left
    for (int row = 0; row < m; row++) {
        int in_row = 0;
        for (int column = 0; column < m; column++) {
            in_row += key->cell[row][column];
            sums[row + 1][column + 1] = (int16_t)(sums[row][column + 1] + in_row);
        }
    }
    if (count == 0 || count > sums[m][m]) {
        return count == 0;
    }

    for (int top = 1 - n; top < m; top++) {
        const int16_t *upper = sums[clamp(top, m)];
        const int16_t *lower = sums[clamp(top + n, m)];
        for (int left = 1 - n; left < m && lower[m] - upper[m] >= count; left++) {
            int from = clamp(left, m);
            int to = clamp(left + n, m);
            if (lower[to] - lower[from] - upper[to] + upper[from] != count) {
                continue;
            }
            for (int turn = 0; turn < 4; turn++) {
                if (fills_all(key, &wanted, n - 1, turn, top, left)) {
                    return true;
                }
            }
        }
    }
    return false;
}
