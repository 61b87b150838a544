// Rows as bit masks: a shift slides a row, and one comparison tests it.
//
// A placement fits when, in every lock row, the key's bumps equal the lock's holes.
// O(4 · (N+M)² · N) word operations at worst; most placements fail on the first row with a hole.
#include "bits.h"
#include "keyfit.h"

typedef struct {
    uint32_t row[SIDE];
    uint32_t width; // a bit for each column
    int size, first_row;
} holes;

// `bumps` is the key's row that lies on the lock's row 0.
static bool fits(const uint32_t *bumps, const holes *lock, int right) {
    if ((slid(bumps[lock->first_row], right) & lock->width) != lock->row[lock->first_row]) {
        return false;
    }
    for (int row = 0; row < lock->size; row++) {
        if ((slid(bumps[row], right) & lock->width) != lock->row[row]) {
            return false;
        }
    }
    return true;
}

bool kf_bitset_rows(const kf_grid *key, const kf_grid *lock) {
    int m = key->size;
    int n = lock->size;
    holes wanted = {.width = (1U << n) - 1, .size = n, .first_row = -1};
    for (int row = n - 1; row >= 0; row--) {
        wanted.row[row] = ~row_bits(lock, row) & wanted.width;
        wanted.first_row = wanted.row[row] ? row : wanted.first_row;
    }
    if (wanted.first_row < 0) {
        return true;
    }

    // Empty rows above and below each turn stand for the lock's rows that the key misses.
    uint32_t turns[4][3 * SIDE] = {0};
    for (int row = 0; row < m; row++) {
        turns[0][SIDE + row] = row_bits(key, row);
    }
    turned_row_bits(key, &turns[1][SIDE]);
    half_turn(&turns[0][SIDE], &turns[2][SIDE]);
    half_turn(&turns[1][SIDE], &turns[3][SIDE]);

    for (int turn = 0; turn < 4; turn++) {
        // Turning the 20×20 frame takes a smaller key to another of its corners.
        int top = turn >= 2 ? SIDE - m : 0;
        int left = turn == 1 || turn == 2 ? SIDE - m : 0;
        for (int down = 1 - m; down < n; down++) {
            for (int right = 1 - m; right < n; right++) {
                if (fits(&turns[turn][SIDE + top - down], &wanted, right - left)) {
                    return true;
                }
            }
        }
    }
    return false;
}
