// Puzzles as text that a program reads.
#ifndef KF_WRITE_H
#define KF_WRITE_H

#include "puzzle/grid.h"

#include <stdio.h>

// The stored form: one line of JSON. `opens` is left out when it is NULL.
void kf_write_puzzle(FILE *out, const kf_puzzle *puzzle, const bool *opens);

// The same without its braces, for a line that has more fields.
void kf_write_fields(FILE *out, const kf_puzzle *puzzle, const bool *opens);

// The indented "key  = …" and "lock = …" lines that follow a drawing. `brackets` is "[]" or "{}".
void kf_write_literals(FILE *out, const kf_puzzle *puzzle, const char *brackets);

#endif
