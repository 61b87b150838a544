// KF_ENTRY must give the answers that puzzles.c writes to its standard input.
//
// There is no sanitizer here. Instead the grids lie at the two ends of a page between two that
// cannot be read, and trade places for each puzzle, so a read outside a grid crashes.
#include "puzzle/grid.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

kf_check_fn KF_ENTRY;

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

static bool answer(const kf_puzzle *puzzle) {
    kf_grid *key = ends[1];
    kf_grid *lock = ends[0];
    ends[0] = key;
    ends[1] = lock;
    *key = puzzle->key;
    *lock = puzzle->lock;
    return KF_ENTRY(key, lock);
}

int main(void) {
    if (!map_ends()) {
        perror("answers: cannot map a page");
        return 2;
    }
    static char buffer[1 << 16];
    setvbuf(stdin, buffer, _IOFBF, sizeof buffer);
    long count = 0;
    for (kf_puzzle puzzle; fread(&puzzle, sizeof puzzle, 1, stdin) == 1; count++) {
        if (answer(&puzzle) != getchar()) {
            fprintf(stderr, "answers: wrong on puzzle %ld\n", count + 1);
            return 1;
        }
    }
    printf("%ld\n", count);
    return count == 0;
}
