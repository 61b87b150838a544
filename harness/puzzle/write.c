#include "puzzle/write.h"

// [[0,1,0],…], in one write: `gen` makes them by the million.
static void write_grid(FILE *out, const kf_grid *grid, const char *brackets) {
    char text[KF_MAX_SIZE * (2 * KF_MAX_SIZE + 2) + 1];
    size_t length = 0;
    for (int row = 0; row < grid->size; row++) {
        text[length++] = row ? ',' : brackets[0];
        for (int column = 0; column < grid->size; column++) {
            text[length++] = column ? ',' : brackets[0];
            text[length++] = grid->cell[row][column] ? '1' : '0';
        }
        text[length++] = brackets[1];
    }
    text[length++] = brackets[1];
    fwrite(text, 1, length, out);
}

void kf_write_fields(FILE *out, const kf_puzzle *puzzle, const bool *opens) {
    fputs("\"key\":", out);
    write_grid(out, &puzzle->key, "[]");
    fputs(",\"lock\":", out);
    write_grid(out, &puzzle->lock, "[]");
    if (opens) {
        fputs(*opens ? ",\"opens\":true" : ",\"opens\":false", out);
    }
}

void kf_write_puzzle(FILE *out, const kf_puzzle *puzzle, const bool *opens) {
    fputc('{', out);
    kf_write_fields(out, puzzle, opens);
    fputs("}\n", out);
}

void kf_write_literals(FILE *out, const kf_puzzle *puzzle, const char *brackets) {
    fputs("  key  = ", out);
    write_grid(out, &puzzle->key, brackets);
    fputs("\n  lock = ", out);
    write_grid(out, &puzzle->lock, brackets);
    fputc('\n', out);
}
