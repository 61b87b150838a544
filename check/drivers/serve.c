// Serves puzzles to a solution in C or C++; it compiles as either. ../process/server.h has the
// protocol.
#include "keyfit.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool kf_call_solution(const kf_grid *key, const kf_grid *lock);

extern const bool kf_promises_not_to_write;

// It is there only in a sanitised build.
#ifdef __cplusplus
extern "C"
#endif
    // NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
    __attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t size);

enum { MOST_PUZZLES = 1024, LINE = 1024, CACHE_LINE = 64 };

// Each grid ends a block of its own, so that a read past either of its ends meets the sanitizer.
static kf_grid *grid_from(const char *cells, size_t offset) {
    void *block = NULL;
    if (posix_memalign(&block, CACHE_LINE, offset + sizeof(kf_grid)) != 0) {
        abort();
    }
    kf_grid *grid = (kf_grid *)memset((char *)block + offset, 0, sizeof *grid);
    if (__asan_poison_memory_region) {
        __asan_poison_memory_region(block, offset);
    }
    int count = (int)strspn(cells, "01");
    while (grid->size * grid->size < count) {
        grid->size++;
    }
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            grid->cell[row][column] = *cells++ == '1';
        }
    }
    return grid;
}

static void say(FILE *answers, const char *line) {
    fputs(line, answers);
    fflush(answers);
}

static void answer(FILE *answers, const char *line) {
    const char *lock_cells = line + strcspn(line, " ") + 1;
    char *rest = NULL;
    size_t key_offset = strtoul(lock_cells + strspn(lock_cells, "01"), &rest, 10);
    size_t lock_offset = strtoul(rest, &rest, 10);
    bool one_grid = strtoul(rest, NULL, 10) && kf_promises_not_to_write;
    kf_grid *key = grid_from(line, key_offset);
    kf_grid *lock = grid_from(lock_cells, lock_offset);
    say(answers, kf_call_solution(one_grid ? lock : key, lock) ? "true\n" : "false\n");
    free((char *)key - key_offset);
    free((char *)lock - lock_offset);
}

// If the child ends without an answer, this process ends in the same way.
static void answer_in_child(FILE *answers, const char *line) {
    enum { ANSWERED = 113 };
    pid_t child = fork();
    if (child == 0) {
        answer(answers, line);
        _exit(ANSWERED);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        abort();
    }
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    if (WEXITSTATUS(status) != ANSWERED) {
        _exit(WEXITSTATUS(status));
    }
}

// Reading a puzzle or writing an answer takes longer than a fast check, so both are done once.
static void answer_rounds(FILE *answers, char (*lines)[LINE], int count, long rounds) {
    static kf_grid *keys[MOST_PUZZLES];
    static kf_grid *locks[MOST_PUZZLES];
    static bool opens[MOST_PUZZLES];
    for (int i = 0; i < count; i++) {
        keys[i] = grid_from(lines[i], 0);
        locks[i] = grid_from(lines[i] + strcspn(lines[i], " ") + 1, 0);
    }
    for (long round = 0; round < rounds; round++) {
        for (int i = 0; i < count; i++) {
            opens[i] = kf_call_solution(keys[i], locks[i]);
        }
    }
    for (int i = 0; i < count; i++) {
        fputs(opens[i] ? "true\n" : "false\n", answers);
    }
}

static void serve(FILE *puzzles, FILE *answers, bool isolated, long rounds) {
    static char lines[MOST_PUZZLES][LINE];
    void (*const respond)(FILE *, const char *) = isolated ? answer_in_child : answer;
    say(answers, "ready\n");
    int count = 0;
    while (count < MOST_PUZZLES && fgets(lines[count], LINE, puzzles)) {
        if (rounds == 1) {
            respond(answers, lines[0]);
        } else {
            count++;
        }
    }
    for (long i = 0; isolated && i < rounds * count; i++) {
        respond(answers, lines[i % count]);
    }
    if (!isolated) {
        answer_rounds(answers, lines, count, rounds);
    }
}

static FILE *answers_file;

// After the sanitizers have started, and before any constructor of the solution.
__attribute__((constructor(101))) static void greet(int argc, char **argv) {
    answers_file = argc == 5 ? fopen(argv[2], "w") : NULL;
    if (!answers_file) {
        _exit(2);
    }
#ifdef __clang__
    fprintf(answers_file, "runtime clang %d.%d\n", __clang_major__, __clang_minor__);
#else
    fprintf(answers_file, "runtime gcc %d.%d\n", __GNUC__, __GNUC_MINOR__);
#endif
    fflush(answers_file);
}

int main(int argc, char **argv) {
    FILE *puzzles = argc == 5 ? fopen(argv[1], "r") : NULL;
    if (!puzzles) {
        return 2;
    }
    serve(puzzles, answers_file, strcmp(argv[3], "isolated") == 0, strtol(argv[4], NULL, 10));
    fclose(answers_file);
    fclose(puzzles);
    return 0;
}
