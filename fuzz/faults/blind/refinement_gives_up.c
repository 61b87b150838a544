// The loop that refutes placements by witness cells gives up on a turn after 32 rounds.
#include "keyfit.h"

// Key rows sit PAD bits up and PAD rows down: lock (r, c) meets key (r + dy, c + dx).
enum { PAD = KF_MAX_SIZE, ROUNDS = 32 };

static void pack(const kf_grid *grid, int turn, uint8_t value, int shift, uint64_t *rows) {
    for (int r = 0, last = grid->size - 1; r <= last; r++) {
        for (int c = 0; c <= last; c++) {
            const int at[5] = {r, c, last - r, last - c, r};
            rows[at[turn]] |= (uint64_t)(grid->cell[r][c] == value) << (at[turn + 1] + shift);
        }
    }
}

bool kf_refinement_gives_up(const kf_grid *key, const kf_grid *lock) {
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
        uint64_t live[PAD] = {0}; // Bit x of row y: the first hole may lie on key cell (y, x).
        pack(key, turn, 1, 0, live);
        for (int round = 0, y = 0; round < ROUNDS && y < key->size;) {
            if (!live[y]) {
                y++;
                continue;
            }
            int shift = PAD + __builtin_ctzll(live[y]) - first, r = lock->size;
            uint64_t wrong = 0;
            while (!wrong && r-- > 0) {
                wrong = (rows[PAD + y + r - top] >> shift & ((1u << lock->size) - 1)) ^ holes[r];
            }
            if (!wrong) {
                return true;
            }
            int c = __builtin_ctzll(wrong);
            for (int i = y; i < key->size; i++) {
                uint64_t bumps = rows[PAD + i + r - top] >> (PAD + c - first);
                live[i] &= (holes[r] >> c & 1) ? bumps : ~bumps;
            }
            round++;
        }
    }
    return false;
}
