// puzzles COUNT [--exhaust]: writes a fixed series of puzzles with the rule's answers, for
// answers.c. It runs on this machine, since making a puzzle takes longer than answering it.
//
// The series is COUNT of the fuzzer's puzzles, then with --exhaust every pair at M = 3, N = 4.
#include "puzzle/oracle.h"
#include "search/generate.h"
#include "search/mutate.h"

#include <stdio.h>
#include <stdlib.h>

static void put(const kf_puzzle *puzzle) {
    kf_bit_puzzle bits = kf_bits_of(puzzle);
    fwrite(puzzle, sizeof *puzzle, 1, stdout);
    putchar(kf_quick_answer(&bits));
}

int main(int argc, char **argv) {
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    kf_random random = {1};
    for (long i = 0; i < count / 2; i++) {
        kf_sketch sketch = kf_generate(&random);
        put(&sketch.puzzle);
        kf_mutate(&random, &sketch, i % 3 == 0);
        put(&sketch.puzzle);
    }
    kf_puzzle puzzle = {.key.size = 3, .lock.size = 4};
    for (uint32_t number = 1; argc > 2 && number <= 1U << 25; number++) {
        put(&puzzle);
        int bit = __builtin_ctz(number) % 25; // Gray code: one cell changes each time
        *(bit < 9 ? &puzzle.key.cell[bit / 3][bit % 3]
                  : &puzzle.lock.cell[(bit - 9) / 4][(bit - 9) % 4]) ^= 1;
    }
    return fflush(stdout) != 0;
}
