// Files of puzzles, for commands that stop at the first bad one.
#ifndef KF_PUZZLES_H
#define KF_PUZZLES_H

#include "read.h"
#include "text.h"

typedef struct {
    kf_reader *reader;
    const char *name;
    int fd;
} kf_input;

// A path of NULL or "-" is standard input. All three die, naming the file, on any error.
kf_input kf_input_open(const char *path);
bool kf_input_next(kf_input *input, kf_record *record);
void kf_input_close(kf_input *input);

// The whole file, to be freed. It dies if there are more than `most`.
kf_puzzle *kf_load_puzzles(const char *path, int most, int *count);

#endif
