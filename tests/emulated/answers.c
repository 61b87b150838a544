// Prints the answers of KF_ENTRY to a fixed series of puzzles, a byte each. Built once for an
// emulator and once, with the reference, for this machine; the two outputs must be the same.
//
// The series is 300,000 of the fuzzer's puzzles, then with any argument every pair at M = 3, N = 4.
#include "generate.h"
#include "mutate.h"

#include <stdio.h>

static void answer(const kf_puzzle *puzzle) {
    putchar(KF_ENTRY(&puzzle->key, &puzzle->lock) ? '1' : '0');
}

int main(int argc, char **argv) {
    (void)argv;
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
