// Prints the answers of KF_ENTRY to a fixed series of puzzles, a byte each. Built once for an
// emulator and once, with the reference, for this machine; the two outputs must be the same.
//
// The series is 300,000 of the fuzzer's puzzles, then with any argument every pair at M = 3, N = 4.
//
// There is no sanitizer here. Instead the grids lie at the two ends of a page between two that
// cannot be read, and trade places for each puzzle, so a read outside a grid crashes.
#include "search/generate.h"
#include "search/mutate.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static kf_grid *ends[2];

static bool map_ends(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_READ | PROT_WRITE) != 0) {
        return false;
    }
    ends[0] = (kf_grid *)(pages + page);
    ends[1] = (kf_grid *)(pages + 2 * page) - 1;
    return true;
}

static void answer(const kf_puzzle *puzzle) {
    kf_grid *key = ends[1];
    kf_grid *lock = ends[0];
    ends[0] = key;
    ends[1] = lock;
    *key = puzzle->key;
    *lock = puzzle->lock;
    putchar(KF_ENTRY(key, lock) ? '1' : '0');
}

int main(int argc, char **argv) {
    (void)argv;
    if (!map_ends()) {
        perror("answers: cannot map a page");
        return 2;
    }
    kf_random random = {1};
    for (int i = 0; i < 150000; i++) {
        kf_sketch sketch = kf_generate(&random);
        answer(&sketch.puzzle);
        kf_mutate(&random, &sketch, i % 3 == 0);
        answer(&sketch.puzzle);
    }
    kf_puzzle puzzle = {{.size = 3}, {.size = 4}};
    for (uint32_t number = 1; argc > 1 && number <= 1U << 25; number++) {
        answer(&puzzle);
        int bit = __builtin_ctz(number) % 25; // Gray code: one cell changes each time
        *(bit < 9 ? &puzzle.key.cell[bit / 3][bit % 3]
                  : &puzzle.lock.cell[(bit - 9) / 4][(bit - 9) % 4]) ^= 1;
    }
    return fflush(stdout) != 0;
}
