// A second witness for `calibrate`. It shares no code with keyfit's timer: it is linked with one
// check, KF_ENTRY, and calls it 2^20 times on each file, or for two seconds in all.
//
// Each argument is a file that `gen` wrote at 20×20. It prints the geometric mean of their times a
// call, in nanoseconds.
#include "keyfit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CELLS = 400, MOST_PUZZLES = 1 << 17, CALLS = 1 << 20 };

// So few grids are rewritten between two spells of calls that a check's tables stay in the L2
// cache.
enum { AT_ONCE = 100 };

// A bit for each cell, the key's first. As whole grids, they would flush every cache.
static uint8_t stored[MOST_PUZZLES][2 * CELLS / 8];
static kf_grid grids[AT_ONCE][2];

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// The only digits in such a file are its cells.
static int read_puzzles(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        exit(2);
    }
    uint8_t *bytes = (uint8_t *)stored;
    long cells = 0;
    for (int c = getc_unlocked(file); c != EOF; c = getc_unlocked(file)) {
        if ((c == '0' || c == '1') && cells < (long)sizeof stored * 8) {
            bytes[cells / 8] = (uint8_t)(bytes[cells / 8] << 1 | (c == '1'));
            cells++;
        }
    }
    fclose(file);
    if (cells < 2L * CELLS) {
        fprintf(stderr, "%s holds no puzzle\n", path);
        exit(2);
    }
    return (int)(cells / (2L * CELLS));
}

static void expand(const uint8_t *bits, kf_grid *grid) {
    uint8_t *cells = (uint8_t *)grid->cell;
    grid->size = 20;
    for (int i = 0; i < CELLS / 8; i++) {
        for (int bit = 0; bit < 8; bit++) {
            cells[8 * i + bit] = bits[i] >> (7 - bit) & 1;
        }
    }
}

static double ns_a_call(int puzzles, int most_calls, double most_seconds) {
    static int next;
    double spent = 0;
    int calls = 0;
    for (; calls < most_calls && spent < most_seconds; calls += AT_ONCE) {
        for (int i = 0; i < AT_ONCE; i++) {
            next = (next + 1) % puzzles;
            expand(stored[next], &grids[i][0]);
            expand(stored[next] + CELLS / 8, &grids[i][1]);
        }
        double start = seconds_now();
        for (int i = 0; i < AT_ONCE; i++) {
            KF_ENTRY(&grids[i][0], &grids[i][1]);
        }
        spent += seconds_now() - start;
    }
    return 1e9 * spent / calls;
}

int main(int argc, char **argv) {
    double logarithms = 0;
    for (int i = 1; i < argc; i++) {
        int puzzles = read_puzzles(argv[i]);
        ns_a_call(puzzles, CALLS, 0.5 / (argc - 1)); // to build and touch any tables
        logarithms += log(ns_a_call(puzzles, CALLS, 2.0 / (argc - 1)));
    }
    printf("%.2f\n", exp(logarithms / (argc - 1)));
    return 0;
}
