// Serves puzzles to a solution in C or C++; it compiles as either. check/process/server.h has the
// protocol.
#include "keyfit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool kf_call_solution(const kf_grid *key, const kf_grid *lock);

enum { MOST_PUZZLES = 1024, LINE = 1024 };

// Each grid is a block of its own, so that a read past its end meets the sanitizer.
static kf_grid *grid_from(const char *cells) {
    kf_grid *grid = (kf_grid *)calloc(1, sizeof *grid);
    if (!grid) {
        abort();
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
    kf_grid *key = grid_from(line);
    kf_grid *lock = grid_from(line + strcspn(line, " ") + 1);
    say(answers, kf_call_solution(key, lock) ? "true\n" : "false\n");
    free(key);
    free(lock);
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
    if (WIFSIGNALED(status) || WEXITSTATUS(status) != ANSWERED) {
        _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
    }
}

// Reading a puzzle or writing an answer takes longer than a fast check, so both are done once.
static void answer_rounds(FILE *answers, char (*lines)[LINE], int count, long rounds) {
    static kf_grid *keys[MOST_PUZZLES];
    static kf_grid *locks[MOST_PUZZLES];
    static bool opens[MOST_PUZZLES];
    for (int i = 0; i < count; i++) {
        keys[i] = grid_from(lines[i]);
        locks[i] = grid_from(lines[i] + strcspn(lines[i], " ") + 1);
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

int main(int argc, char **argv) {
    FILE *puzzles = argc == 5 ? fopen(argv[1], "r") : NULL;
    if (!puzzles) {
        return 2;
    }
    FILE *answers = fopen(argv[2], "w");
    if (answers) {
        serve(puzzles, answers, strcmp(argv[3], "isolated") == 0, strtol(argv[4], NULL, 10));
        fclose(answers);
    }
    fclose(puzzles);
    return answers ? 0 : 2;
}
