#include "puzzle/draw.h"

#include "base/array.h"
#include "puzzle/placement.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_SIDE_BY_SIDE = 8 };

typedef struct {
    char mark[KF_MAX_SIZE][KF_MAX_SIZE];
    int size;
} picture;

static const struct {
    char mark;
    const char *meaning, *colour;
} legend[] = {
    {'o', "hole filled", "\033[32m"},
    {'X', "bump meets bump", "\033[1;31m"},
    {'_', "hole left empty", "\033[1;31m"},
};
enum { MARKS = KF_COUNT(legend) };

// Each cell gets marks[the cell of `grid`][the cell of `above`].
static picture picture_of(const kf_grid *grid, const kf_grid *above, const char marks[2][2]) {
    picture drawn = {.size = grid->size};
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            drawn.mark[row][column] = marks[grid->cell[row][column]][above->cell[row][column]];
        }
    }
    return drawn;
}

static int width_of(const picture *drawn) {
    return 2 * drawn->size + 3;
}

static void put_mark(FILE *out, char mark, bool colour) {
    for (int i = 0; colour && i < MARKS; i++) {
        if (legend[i].mark == mark) {
            fprintf(out, "%s%c\033[0m", legend[i].colour, mark);
            return;
        }
    }
    fputc(mark, out);
}

// A row below the picture's last is blank.
static void put_row(FILE *out, const picture *drawn, int row, bool pad, bool colour) {
    int cells = row < drawn->size ? drawn->size : 0;
    for (int column = 0; column < cells; column++) {
        fputs(column ? " " : "", out);
        put_mark(out, drawn->mark[row][column], colour);
    }
    if (pad) {
        fprintf(out, "%*s", width_of(drawn) - (cells ? 2 * cells - 1 : 0), "");
    }
}

static void put_caption(FILE *out, kf_placement at, bool opens) {
    static const char *const turns[] = {"no turn", "a quarter turn clockwise", "a half turn",
                                        "a quarter turn anticlockwise"};
    fprintf(out, "%s: %s", opens ? "opens with" : "closest placement", turns[at.turn]);
    if (at.down) {
        fprintf(out, ", %d %s", abs(at.down), at.down > 0 ? "down" : "up");
    }
    if (at.right) {
        fprintf(out, ", %d %s", abs(at.right), at.right > 0 ? "right" : "left");
    }
    fputs(at.down || at.right ? "\n" : ", no slide\n", out);
}

// A row of the placement, and beside it the meaning of one of the marks that it uses.
static void put_placement_row(FILE *out, const picture *drawn, int row, bool colour) {
    int used[MARKS];
    int count = 0;
    for (int i = 0; i < MARKS; i++) {
        if (memchr(drawn->mark, legend[i].mark, sizeof drawn->mark)) {
            used[count++] = i;
        }
    }
    put_row(out, drawn, row, false, colour);
    int first_row = count < drawn->size ? 1 : 0; // clear of the caption, if there is room
    int entry = row - first_row;
    if (entry >= 0 && entry < count) {
        fprintf(out, "     %c  %s", legend[used[entry]].mark, legend[used[entry]].meaning);
    }
}

void kf_draw(FILE *out, const kf_puzzle *puzzle, bool colour) {
    static const char alone[2][2] = {[KF_HOLE] = {'.', '.'}, [KF_BUMP] = {'#', '#'}};
    static const char under_key[2][2] = {[KF_HOLE] = {'_', 'o'}, [KF_BUMP] = {'#', 'X'}};
    kf_placement at = kf_closest(puzzle);
    bool opens = kf_misfits(puzzle, at) == 0;
    kf_grid placed = kf_placed(&puzzle->key, puzzle->lock.size, at);
    picture key = picture_of(&puzzle->key, &puzzle->key, alone);
    picture lock = picture_of(&puzzle->lock, &puzzle->lock, alone);
    picture both = picture_of(&puzzle->lock, &placed, under_key);
    bool beside = lock.size <= WIDEST_SIDE_BY_SIDE;

    fprintf(out, "  %-*s%-*s", width_of(&key), "key", beside ? width_of(&lock) : 0, "lock");
    if (beside) {
        put_caption(out, at, opens);
    } else {
        fputc('\n', out);
    }
    for (int row = 0; row < lock.size; row++) {
        fputs("  ", out);
        put_row(out, &key, row, true, colour);
        put_row(out, &lock, row, beside, colour);
        if (beside) {
            put_placement_row(out, &both, row, colour);
        }
        fputc('\n', out);
    }
    if (!beside) {
        fputs("\n  ", out);
        put_caption(out, at, opens);
        for (int row = 0; row < lock.size; row++) {
            fputs("  ", out);
            put_placement_row(out, &both, row, colour);
            fputc('\n', out);
        }
    }
}
