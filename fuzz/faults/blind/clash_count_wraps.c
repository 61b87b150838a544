// Bumps that meet bumps are counted in a byte, so exactly 256 clashes look like none.
#include "keyfit.h"

// Key rows sit PAD bits up and PAD rows down: lock (r, c) meets key (r + dy, c + dx).
enum { PAD = KF_MAX_SIZE };

static void pack(const kf_grid *grid, int turn, uint8_t value, int shift, uint64_t *rows) {
    for (int r = 0, last = grid->size - 1; r <= last; r++) {
        for (int c = 0; c <= last; c++) {
            const int at[5] = {r, c, last - r, last - c, r};
            rows[at[turn]] |= (uint64_t)(grid->cell[r][c] == value) << (at[turn + 1] + shift);
        }
    }
}

static bool fits(const uint64_t *rows, const uint64_t *holes, int size, int dy, int dx) {
    for (int r = 0; r < size; r++) {
        if (holes[r] & ~(rows[PAD + r + dy] >> (PAD + dx))) {
            return false;
        }
    }
    uint8_t clashes = 0;
    for (int r = 0; r < size; r++) {
        uint64_t seen = rows[PAD + r + dy] >> (PAD + dx) & ((1u << size) - 1);
        clashes = (uint8_t)(clashes + __builtin_popcountll(seen & ~holes[r]));
    }
    return clashes == 0;
}

bool kf_clash_count_wraps(const kf_grid *key, const kf_grid *lock) {
    uint64_t holes[PAD] = {0};
    pack(lock, 0, 0, 0, holes);
    int top = 0;
    while (top < lock->size && !holes[top]) {
        top++;
    }
    if (top == lock->size) {
        return true;
    }
    int first = __builtin_ctzll(holes[top]);
    for (int turn = 0; turn < 4; turn++) {
        uint64_t rows[3 * PAD] = {0};
        pack(key, turn, 1, PAD, rows + PAD);
        for (int y = 0; y < key->size; y++) {
            for (uint64_t xs = rows[PAD + y] >> PAD; xs; xs &= xs - 1) {
                if (fits(rows, holes, lock->size, y - top, __builtin_ctzll(xs) - first)) {
                    return true;
                }
            }
        }
    }
    return false;
}
