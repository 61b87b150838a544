// When the sieve runs out of budget, the row-wise fallback starts one lock row too late.
#include "keyfit.h"

// Key rows sit PAD bits up and PAD rows down: lock (r, c) meets key (r + dy, c + dx).
enum { PAD = KF_MAX_SIZE, BUDGET = 96 };

static void pack(const kf_grid *grid, int turn, uint8_t value, int shift, uint64_t *rows) {
    for (int r = 0, last = grid->size - 1; r <= last; r++) {
        for (int c = 0; c <= last; c++) {
            const int at[5] = {r, c, last - r, last - c, r};
            rows[at[turn]] |= (uint64_t)(grid->cell[r][c] == value) << (at[turn + 1] + shift);
        }
    }
}

// Sieves the slides xs cell by cell; if some outlast the budget, compares whole rows instead.
static bool any_fit(const uint64_t *rows, const uint64_t *holes, int size, int top, uint64_t xs) {
    int first = __builtin_ctzll(holes[top]), r = 0;
    for (int spent = 0; r < size && xs && spent < BUDGET; r++) {
        for (int c = 0; c < size && xs; c++) {
            uint64_t bumps = rows[r] >> (PAD + c - first);
            xs &= (holes[r] >> c & 1) ? bumps : ~bumps;
        }
        spent += __builtin_popcountll(holes[r]);
    }
    for (; xs; xs &= xs - 1) {
        int shift = PAD + __builtin_ctzll(xs) - first, next = r + 1;
        while (next < size && (rows[next] >> shift & ((1u << size) - 1)) == holes[next]) {
            next++;
        }
        if (next >= size) {
            return true;
        }
    }
    return false;
}

bool kf_fallback_resumes_row_late(const kf_grid *key, const kf_grid *lock) {
    uint64_t holes[PAD] = {0};
    pack(lock, 0, 0, 0, holes);
    int top = 0;
    while (top < lock->size && !holes[top]) {
        top++;
    }
    if (top == lock->size) {
        return true;
    }
    for (int turn = 0; turn < 4; turn++) {
        uint64_t rows[3 * PAD] = {0};
        pack(key, turn, 1, PAD, rows + PAD);
        for (int y = 0; y < key->size; y++) {
            if (any_fit(rows + PAD + y - top, holes, lock->size, top, rows[PAD + y] >> PAD)) {
                return true;
            }
        }
    }
    return false;
}
