// The slide mask is one bit short, losing the placement that hangs 19 columns off the left.
#include "keyfit.h"

// Key rows sit PAD bits up and PAD rows down: lock (r, c) meets key (r + dy, c + dx).
enum { PAD = KF_MAX_SIZE, MAX_SLIDE = KF_MAX_SIZE - 1 };

static void pack(const kf_grid *grid, int turn, uint8_t value, int shift, uint64_t *rows) {
    for (int r = 0, last = grid->size - 1; r <= last; r++) {
        for (int c = 0; c <= last; c++) {
            const int at[5] = {r, c, last - r, last - c, r};
            rows[at[turn]] |= (uint64_t)(grid->cell[r][c] == value) << (at[turn + 1] + shift);
        }
    }
}

static bool fits(const uint64_t *rows, const uint64_t *holes, int size, int dy, int dx) {
    int r = 0;
    while (r < size && (rows[PAD + r + dy] >> (PAD + dx) & ((1u << size) - 1)) == holes[r]) {
        r++;
    }
    return r == size;
}

bool kf_widest_slide_masked_off(const kf_grid *key, const kf_grid *lock) {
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
    // Bit x of a slide mask puts the first hole on key column x, so dx = x - first.
    uint64_t slides = (UINT64_C(1) << (first + MAX_SLIDE)) - 1;
    for (int turn = 0; turn < 4; turn++) {
        uint64_t rows[3 * PAD] = {0};
        pack(key, turn, 1, PAD, rows + PAD);
        for (int y = 0; y < key->size; y++) {
            uint64_t xs = slides;
            for (uint64_t rest = holes[top]; rest && xs; rest &= rest - 1) {
                xs &= rows[PAD + y] >> (PAD + __builtin_ctzll(rest) - first);
            }
            for (; xs; xs &= xs - 1) {
                if (fits(rows, holes, lock->size, y - top, __builtin_ctzll(xs) - first)) {
                    return true;
                }
            }
        }
    }
    return false;
}
