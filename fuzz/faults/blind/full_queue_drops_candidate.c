// The candidate that finds the queue full triggers a flush but is never queued itself.
#include "keyfit.h"

// Key rows sit PAD bits up and PAD rows down: lock (r, c) meets key (r + dy, c + dx).
enum { PAD = KF_MAX_SIZE, QUEUE = 256 };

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

bool kf_full_queue_drops_candidate(const kf_grid *key, const kf_grid *lock) {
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
        int queue[QUEUE], count = 0, end = key->size * PAD;
        for (int at = 0; at <= end; at++) {
            if (at < end && !(rows[PAD + at / PAD] >> (PAD + at % PAD) & 1)) {
                continue;
            }
            if (at < end && count < QUEUE) {
                queue[count++] = at;
                continue;
            }
            while (count > 0) {
                int cell = queue[--count];
                if (fits(rows, holes, lock->size, cell / PAD - top, cell % PAD - first)) {
                    return true;
                }
            }
        }
    }
    return false;
}
