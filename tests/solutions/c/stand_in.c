// Stands in for a solution in any language, where a test is about what check makes of the answers.
// $FAULT picks what it gets wrong.
#define _GNU_SOURCE
#include "keyfit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const bool kf_promises_not_to_write = true;

static bool has(const char *fault) {
    return strstr(getenv("FAULT"), fault);
}

static bool fits(const kf_grid *key, const kf_grid *lock, int down, int right) {
    for (int r = 0; r < lock->size; r++)
        for (int c = 0; c < lock->size; c++) {
            int y = r - down, x = c - right;
            bool on = y >= 0 && x >= 0 && y < key->size && x < key->size;
            if (lock->cell[r][c] + (on ? key->cell[y][x] : 0) != 1) return false;
        }
    return true;
}

static bool opens(kf_grid key, const kf_grid *lock) {
    int m = key.size, n = lock->size, turns = 4 - has("three_turns"), end = n - has("stops_short");
    for (int r = 0; r < m && m > 16 && has("16_bits"); r++) memset(&key.cell[r][16], 0, m - 16);
    for (int turn = 0; turn < turns; turn++) {
        for (int down = -m; down < end; down++)
            for (int right = -m; right < n; right++)
                if (fits(&key, lock, down, right)) return true;
        kf_grid old = key;
        for (int r = 0; r < m; r++)
            for (int c = 0; c < m; c++) key.cell[c][m - 1 - r] = old.cell[r][c];
    }
    return false;
}

static void print_for_ever(void) {
    static char zeros[1 << 16];
    while (write(STDOUT_FILENO, zeros, sizeof zeros) > 0) {}
}

// One block that is mapped many times counts as many, and costs as one.
static void hoard_memory(void) {
    enum { BLOCK = 8 << 20 };
    int file = fileno(tmpfile());
    if (ftruncate(file, BLOCK) != 0) abort();
    for (int i = 0; i < 160; i++) mmap(NULL, BLOCK, PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0);
    pause();
}

bool kf_call_solution(const kf_grid *key, const kf_grid *lock) {
    static int calls;
    int m = key->size, n = lock->size, holes = n * n;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) holes -= lock->cell[r][c];
    bool is_example = n == 3 && holes == 2 && !lock->cell[1][2] && !lock->cell[2][1] &&
                      key->cell[1][0] && key->cell[2][1] && key->cell[2][2] && !key->cell[1][1];
    calls++;
    if (has("prints") && is_example) print_for_ever();
    if (has("hoards") && is_example) hoard_memory();
    if ((has("dies_at_20") && n == 20) || (has("dies_without_holes") && !holes)) abort();
    if ((has("true_at_6") && n == 6) || (has("true_after_one_call") && calls > 1)) return true;
    if (has("first_true_at_4") && calls == 1 && m == 4) return true;
    if ((has("false_at_4") && m == 4) || (has("false_without_holes") && !holes)) return false;
    if (has("false_from_12") && n >= 12 && holes) return false;
    return opens(*key, lock);
}
